package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ticklist/server/internal/service"
	"ticklist/server/internal/todo"
	"ticklist/shared"
)

func listStatuses() []string { return []string{"open", "doing", "done", "ready", "all"} }

func newListCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [KEYWORD]",
		Short: "List what is not done, or show one task in full",
		Example: "  ticklist list --status ready\n  ticklist list --section Now --query '#auth'\n" +
			"  ticklist list 'fix login'\n  ticklist list --all --json",
		Args:              optionalArgument("KEYWORD"),
		ValidArgsFunction: firstArgument(app.completeTasks("all")),
	}
	app.makeListing(cmd)
	return cmd
}

// makeListing gives cmd the flags and the work of "list", which the bare command shares.
func (a *app) makeListing(cmd *cobra.Command) {
	var filter todo.Filter
	var all bool
	cmd.Flags().BoolVarP(&all, "all", "a", false, "include finished tasks")
	choiceFlag(cmd, &filter.Status, "status", "only tasks that are", listStatuses())
	a.sectionFlag(cmd, &filter.Section, "only tasks under the heading `NAME`")
	cmd.Flags().StringVar(&filter.Query, "query", "", "only tasks whose text or notes hold `TEXT`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if all && filter.Status != "" {
			return usageErrorf("give --all or --status, not both")
		}
		if len(args) > 0 && filter != (todo.Filter{}) {
			return usageErrorf("give a KEYWORD or filters, not both")
		}
		if all {
			filter.Status = "all"
		}
		view, err := a.read(cmd.Context())
		if err != nil {
			return err
		}
		if len(args) > 0 {
			return a.showTask(view, args[0])
		}
		return a.showList(view, filter)
	}
}

func (a *app) read(ctx context.Context) (service.View, error) {
	lists, err := a.service()
	if err != nil {
		return service.View{}, err
	}
	return lists.Read(ctx, "")
}

func (a *app) showTask(view service.View, keyword string) error {
	task, err := view.Doc.Find(keyword)
	if err != nil {
		return err
	}
	return a.printList(view, withSubtasks(task), func() { a.out.details(view.Doc, task) })
}

func (a *app) showList(view service.View, filter todo.Filter) error {
	selected, err := view.Doc.Select(filter)
	if err != nil {
		return err
	}
	tasks := slices.Collect(selected)
	return a.printList(view, tasks, func() {
		switch {
		case !view.Exists:
			a.out.lines("", fmt.Sprintf("%s does not exist yet. 'ticklist add NAME' creates it.", view.List.Link))
			return
		case view.Doc.Len() == 0:
			a.out.lines("", whyEmpty(view))
			return
		case len(tasks) > 0:
			a.out.outline(view.Doc, tasks)
		case filter == todo.Filter{}:
			a.out.lines("", "Everything is done.")
		default:
			a.out.lines("", "No task matches.")
		}
		a.out.line()
		a.out.totals(view)
	})
}

// printList prints tasks in file order with --json, and otherwise calls text.
func (a *app) printList(view service.View, tasks []todo.Task, text func()) error {
	var warnings []string
	if view.Notice != "" {
		warnings = append(warnings, view.Notice)
	}
	for _, problem := range view.Doc.Problems() {
		warnings = append(warnings, fmt.Sprintf("%s:%d: %s", view.List.Name, problem.Line, problem.Message))
	}
	if !a.out.json {
		defer a.warn(warnings)
		return a.out.text(text)
	}
	slices.SortFunc(tasks, func(a, b todo.Task) int { return cmp.Compare(a.Index(), b.Index()) })
	return a.out.printJSON(shared.ListOutput{File: view.List.Name, Tasks: wireTasks(tasks), Warnings: warnings})
}

func whyEmpty(view service.View) string {
	text := view.List.Name + " has no tasks. A task is a list item, such as \"- [ ] Fix login\", outside code and comments."
	var headings []string
	for _, section := range view.Doc.Sections() {
		headings = append(headings, strings.Repeat("  ", section.Level())+section.Title())
	}
	if len(headings) > 0 {
		text += "\nIts headings are:\n" + strings.Join(headings, "\n")
	}
	return text
}

func withSubtasks(task todo.Task) []todo.Task {
	tasks := []todo.Task{task}
	for subtask := range task.Subtasks() {
		tasks = append(tasks, withSubtasks(subtask)...)
	}
	return tasks
}

// wireTasks is never nil, so that JSON has an empty array.
func wireTasks(tasks []todo.Task) []shared.Task {
	wire := make([]shared.Task, len(tasks))
	for i, task := range tasks {
		wire[i] = service.WireTask(task)
	}
	return wire
}
