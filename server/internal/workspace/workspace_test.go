package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ticklist/server/test/harness"
)

// disk makes a folder from entries like "a/TODO.md", "a/folder/" and "link -> target".
func disk(t *testing.T, entries ...string) string {
	top, err := filepath.EvalSymlinks(t.TempDir())
	harness.Check(t, err)
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(top, name)
		harness.Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		switch {
		case isLink:
			harness.Check(t, os.Symlink(target, path))
		case strings.HasSuffix(name, "/"):
			harness.Check(t, os.MkdirAll(path, 0o755))
		default:
			harness.Write(t, path, "- [ ] Task\n")
		}
	}
	return top
}

func gitIn(t *testing.T, top, dir string) func(args ...string) {
	return func(args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Dir, cmd.Env = filepath.Join(top, dir), []string{"HOME=" + top}
		if outcome := harness.Run(t, cmd); outcome.Code != 0 {
			t.Fatal(outcome.Stderr)
		}
	}
}

func open(t *testing.T, top string, config Config) *Workspace {
	config.WorkDir, config.Home = filepath.Join(top, config.WorkDir), filepath.Join(top, "home")
	w, err := New(config)
	harness.Check(t, err)
	return w
}

// wantResolves takes, for each file, the path below top that it must mean, or
// "!" and words of its refusal.
func wantResolves(t *testing.T, w *Workspace, top string, cases map[string]string) {
	t.Helper()
	for file, want := range cases {
		list, err := w.Resolve(strings.ReplaceAll(file, "$TOP", top))
		if words, refused := strings.CutPrefix(want, "!"); refused {
			if err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("%q gave %+v, %v; want a refusal with %q", file, list, err, words)
			}
		} else if err != nil || list.Path != filepath.Join(top, want) {
			t.Errorf("%q gave %+v, %v; want %s", file, list, err, want)
		} else if again, err := w.Resolve(list.Name); err != nil || again.Path != list.Path {
			t.Errorf("the name %q of %s leads to %+v, %v", list.Name, want, again, err)
		}
	}
}

func wantNames(t *testing.T, lists []List, want ...string) {
	t.Helper()
	var names []string
	for _, list := range lists {
		names = append(names, list.Name)
	}
	if !slices.Equal(names, want) {
		t.Errorf("found %q, want %q", names, want)
	}
}

func TestTheDefaultList(t *testing.T) {
	root := Config{Roots: []string{"p"}}
	for name, c := range map[string]struct {
		disk   []string
		config Config
		want   string
	}{
		"not there yet":           {[]string{"p/"}, root, "p/TODO.md"},
		"another case":            {[]string{"p/Todo.MD"}, root, "p/Todo.MD"},
		"the exact case wins":     {[]string{"p/todo.md", "p/TODO.md"}, root, "p/TODO.md"},
		"two other cases":         {[]string{"p/todo.md", "p/Todo.md"}, root, "!Todo.md and todo.md"},
		"a missing root":          {nil, root, "!does not exist"},
		"a linked root":           {[]string{"real/", "p -> real"}, root, "real/TODO.md"},
		"a link to notes":         {[]string{"vault/p.md", "p/TODO.md -> ../vault/p.md"}, root, "vault/p.md"},
		"a dangling link":         {[]string{"vault/", "p/TODO.md -> ../vault/p.md"}, root, "vault/p.md"},
		"a link into nothing":     {[]string{"p/TODO.md -> ../mnt/drive/n.md"}, root, "!whose folder does not exist"},
		"a dangling folder":       {[]string{"p/notes -> ../mnt/drive"}, Config{Roots: []string{"p"}, File: "notes/n.md"}, "!whose folder does not exist"},
		"a link to instructions":  {[]string{"p/CLAUDE.md", "p/TODO.md -> CLAUDE.md"}, root, "!instructions for agents"},
		"a link to a script":      {[]string{"home/.bashrc", "p/TODO.md -> ../home/.bashrc"}, root, "!not a Markdown file"},
		"a link to itself":        {[]string{"p/TODO.md -> TODO.md"}, root, "!cannot follow"},
		"--file in a root":        {[]string{"p/"}, Config{Roots: []string{"p"}, File: "docs/plan.txt"}, "p/docs/plan.txt"},
		"--file alone":            {[]string{"p/.git/", "p/sub/"}, Config{WorkDir: "p/sub", File: "plan.md"}, "p/sub/plan.md"},
		"--file, a short name":    {[]string{"p/.git/", "p/sub/", "p/specs/1-a/tasks.md"}, Config{WorkDir: "p/sub", File: "1-a"}, "p/specs/1-a/tasks.md"},
		"--file, a namesake":      {[]string{"p/a", "p/specs/a/tasks.md"}, Config{WorkDir: "p", File: "a"}, "p/a"},
		"the editor's file":       {[]string{"p/sub/"}, Config{WorkDir: "p/sub", Window: Window{Roots: []string{"p"}, File: "docs/x.md"}}, "p/docs/x.md"},
		"in an editor's worktree": {[]string{"p/w/.git"}, Config{WorkDir: "p/w", Window: Window{Roots: []string{"p"}, File: "x.md"}}, "p/w/x.md"},
		"away from the editor":    {[]string{"p/", "q/.git/"}, Config{WorkDir: "q", Window: Window{Roots: []string{"p"}, File: "x.md"}}, "q/TODO.md"},
		"a flag beats the editor": {[]string{"p/"}, Config{WorkDir: "p", File: "y.md", Window: Window{Roots: []string{"p"}, File: "x.md"}}, "p/y.md"},
		"--file with a tilde":     {[]string{"home/", "p/"}, Config{Roots: []string{"p"}, File: "~/plan.md"}, "home/plan.md"},
		"no git, and TASKS.md":    {[]string{"p/TASKS.md", "p/a/"}, Config{WorkDir: "p/a"}, "p/TODO.md"},
		"the nearest list":        {[]string{"p/TODO.md", "p/a/todo.md", "p/a/b/"}, Config{WorkDir: "p/a/b"}, "p/a/todo.md"},
		"a git root stops":        {[]string{"p/TODO.md", "p/a/.git/", "p/a/b/"}, Config{WorkDir: "p/a/b"}, "p/a/TODO.md"},
		"a worktree stops":        {[]string{"p/TODO.md", "p/a/.git"}, Config{WorkDir: "p/a"}, "p/a/TODO.md"},
		"dotfiles are no parent":  {[]string{"home/.git/", "home/p/"}, Config{WorkDir: "home/p"}, "home/p/TODO.md"},
	} {
		t.Run(name, func(t *testing.T) {
			top := disk(t, c.disk...)
			t.Chdir(top)
			wantResolves(t, open(t, top, c.config), top, map[string]string{"": c.want})
		})
	}
}

func TestNamingAFileInOneRoot(t *testing.T) {
	top := disk(t, "p/TODO.md", "p/README.md", "p/sub/todo.md", "p/specs/1/tasks.md", "p/empty/", "p/.git/",
		"p/docs/a/plan.md", "p/x/bugs.todo", "p-other/TODO.md", "out/TODO.md", "p/door -> ../out", "p/alias -> sub",
		"p/a/TODO.md -> ../../out/TODO.md", "p/b/TODO.md -> ../README.md", "p/c/TODO.md -> ../../out/tasks.md")
	w := open(t, top, Config{Roots: []string{"p"}, Lists: []string{"docs/**/*.md", "*.todo"}})
	wantResolves(t, w, top, map[string]string{
		"p": "p/TODO.md", ".": "p/TODO.md", "todo.md": "p/TODO.md", "p/TODO.md": "p/TODO.md", "$TOP/p": "p/TODO.md",
		"sub/../TODO.md": "p/TODO.md", "sub": "p/sub/todo.md", "alias/TODO.md": "p/sub/todo.md",
		"$TOP/p/specs/1/tasks.md": "p/specs/1/tasks.md", "empty/tasks.md": "p/empty/tasks.md",
		"docs/a/plan.md": "p/docs/a/plan.md", "docs/new.md": "p/docs/new.md", "x/bugs.todo": "p/x/bugs.todo",

		"README.md": "!not a to-do list", "b/TODO.md": "!not a to-do list", ".git/TODO.md": "!not a to-do list",
		"docs/../README.md": "!not a to-do list", "typo": "!TODO.md, sub/todo.md", "typo/TODO.md": "!does not exist",
		"..": "!outside", "../p-other/TODO.md": "!outside", "$TOP/out/TODO.md": "!outside", "~/TODO.md": "!outside",
		"door": "!outside", "door/tasks.md": "!outside", "a/TODO.md": "!outside", "c/TODO.md": "!outside",
		"README.md/TODO.md": "!cannot follow", "TODO.md\x00": "!cannot follow",
	})
}

func TestSeveralRoots(t *testing.T) {
	top := disk(t, "web/api/TODO.md", "api/sub/tasks.md", "x/app/", "y/app/")
	w := open(t, top, Config{Roots: []string{"web", "api", "gone", "x/app", "y/app", "web/"}})
	wantResolves(t, w, top, map[string]string{
		"": "web/TODO.md", "api": "api/TODO.md", "api/sub/tasks.md": "api/sub/tasks.md", "y/app": "y/app/TODO.md",
		"web/api": "web/api/TODO.md", "./api": "web/api/TODO.md", "app": "!x/app/TODO.md, y/app/TODO.md",
		"gone": "!does not exist",
	})
	wantNames(t, w.Defaults(), "web/TODO.md", "api/TODO.md", "x/app/TODO.md", "y/app/TODO.md")
}

func TestClientRootsYieldToFlags(t *testing.T) {
	top := disk(t, "cwd/.git/", "client/", "flag/")
	for want, config := range map[string]Config{
		"client/TODO.md": {WorkDir: "cwd"},
		"flag/TODO.md":   {Roots: []string{"flag"}},
		"flag/plan.md":   {File: "flag/plan.md"},
	} {
		w := open(t, top, config)
		before := w.Roots()
		w.SetClientRoots([]string{filepath.Join(top, "client")})
		wantResolves(t, w, top, map[string]string{"": want})
		if w.SetClientRoots(nil); !slices.Equal(w.Roots(), before) {
			t.Errorf("without the client's roots: %q, want %q", w.Roots(), before)
		}
	}
}

func TestAClientsSubfolderMeansItsProject(t *testing.T) {
	top := disk(t, "repo/.git/", "repo/a/b/", "repo/own/TODO.md", "plain/TODO.md", "plain/sub/", "home/TODO.md", "home/new/")
	for folder, want := range map[string]string{
		"repo/a/b": "repo/TODO.md", "repo/own": "repo/own/TODO.md", "plain/sub": "plain/TODO.md",
		"home/new": "home/new/TODO.md", "repo/gone": "!does not exist",
	} {
		w := open(t, top, Config{})
		w.SetClientRoots([]string{filepath.Join(top, folder)})
		wantResolves(t, w, top, map[string]string{"": want})
	}
}

func TestFoldersThatAreNoProjectGetAListOnlyWhenAsked(t *testing.T) {
	top := disk(t, "home/p/.git/", "linked -> home", "home/.copilot/installed-plugins/x/.git/",
		"market/.claude-plugin/plugin.json", "source/.claude-plugin/plugin.json", "source/.git/")
	for _, c := range []struct {
		config  Config
		file    string
		allowed bool
	}{
		{Config{WorkDir: "home"}, "", false},
		{Config{WorkDir: "linked"}, "TODO.md", false},
		{Config{WorkDir: strings.Repeat("../", 20)}, "", false},
		{Config{Roots: []string{"."}}, "home/TODO.md", false},
		{Config{WorkDir: "home/.copilot/installed-plugins/x"}, "", false},
		{Config{WorkDir: "market"}, "", false},
		{Config{WorkDir: "source"}, "", true},
		{Config{WorkDir: "home/p"}, "", true},
		{Config{Roots: []string{"home"}}, "", true},
		{Config{WorkDir: "home", File: "TODO.md"}, "", true},
	} {
		w := open(t, top, c.config)
		list, err := w.Resolve(c.file)
		harness.Check(t, err)
		if err := w.MayCreate(list); (err == nil) != c.allowed {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestWorktrees(t *testing.T) {
	top := disk(t, "main/TODO.md", "main/sub/tasks.md", "stranger/.git/", "forged/")
	git := gitIn(t, top, "main")
	git("init")
	git("add", ".")
	git("commit", "-m", "Start")
	for _, name := range []string{"one", "two", "stale"} {
		git("worktree", "add", "../"+name)
	}
	harness.Check(t, os.Remove(filepath.Join(top, "stale", ".git")))
	harness.Write(t, filepath.Join(top, "two", ".git"), "gitdir: ../main/.git/worktrees/two\n")
	harness.Write(t, filepath.Join(top, "forged", ".git"), "gitdir: ../main/.git/worktrees/one\n")

	for _, root := range []string{"main", "one"} {
		wantResolves(t, open(t, top, Config{Roots: []string{root}}), top, map[string]string{
			"": root + "/TODO.md", "$TOP/main": "main/TODO.md", "$TOP/one/TODO.md": "one/TODO.md",
			"../two/sub/tasks.md": "two/sub/tasks.md", "../two/README.md": "!not a to-do list",
			"../stale/TODO.md": "!outside", "../stranger/TODO.md": "!outside", "../forged/TODO.md": "!outside",
		})
	}
	wantResolves(t, open(t, top, Config{Roots: []string{"forged"}}), top, map[string]string{"../main/TODO.md": "!outside"})
	wantResolves(t, open(t, top, Config{Roots: []string{"main"}, File: "sub/plan.md"}), top, map[string]string{"../one": "one/sub/plan.md"})
	wantNames(t, open(t, top, Config{Roots: []string{"main"}}).Discover(), "TODO.md", "sub/tasks.md", top+"/one/TODO.md", top+"/two/TODO.md")

	git("-c", "protocol.file.allow=always", "submodule", "add", "./", "module")
	git("-C", "module", "worktree", "add", "../../of-module")
	for _, root := range []string{"main/module", "of-module"} {
		wantResolves(t, open(t, top, Config{Roots: []string{root}}), top, map[string]string{
			"$TOP/main/module": "main/module/TODO.md", "$TOP/of-module": "of-module/TODO.md", "$TOP/one": "!outside",
		})
	}
}

func TestABadGlobIsRefusedAtOnce(t *testing.T) {
	if _, err := New(Config{Lists: []string{"[a"}}); err == nil || !strings.Contains(err.Error(), "--lists") {
		t.Errorf("got %v", err)
	}
}
