package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ticklist/server/internal/todo"
)

// arguments accepts exactly the named arguments, and says which are wanted.
func arguments(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return usageErrorf("%s needs %s", cmd.Name(), strings.Join(names[len(args):], " "))
		case len(args) > len(names):
			return usageErrorf("%s takes only %s: put quotes around several words", cmd.Name(), strings.Join(names, " "))
		}
		return nil
	}
}

func someKeywords(cmd *cobra.Command, args []string) error {
	return arguments("KEYWORD")(cmd, args[:min(len(args), 1)])
}

func optionalArgument(name string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		return arguments(name)(cmd, args)
	}
}

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return "WORD" }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of: %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

func choiceFlag(cmd *cobra.Command, value *string, name, usage string, words []string) {
	cmd.Flags().Var(choice{value, words}, name, usage+": "+strings.Join(words, ", "))
	completeFlag(cmd, name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) sectionFlag(cmd *cobra.Command, value *string, usage string) {
	cmd.Flags().StringVar(value, "section", "", usage)
	completeFlag(cmd, "section", a.completeSections)
}

func (a *app) keywordFlag(cmd *cobra.Command, value *string, name, usage string) {
	cmd.Flags().StringVar(value, name, "", usage)
	completeFlag(cmd, name, a.completeTasks("all"))
}

// clearableFlag leaves value nil unless the flag is given, so that ” can mean none.
func clearableFlag(cmd *cobra.Command, value **string, name, usage string) {
	cmd.Flags().Func(name, usage, func(given string) error {
		*value = &given
		return nil
	})
}

func (a *app) placeFlags(cmd *cobra.Command, place *todo.Place) {
	a.sectionFlag(cmd, &place.Section, "put it under the heading `NAME`, which is created if need be")
	a.keywordFlag(cmd, &place.Parent, "parent", "make it a subtask of `KEYWORD`")
	a.keywordFlag(cmd, &place.Before, "before", "put it above `KEYWORD`")
	a.keywordFlag(cmd, &place.After, "after", "put it below `KEYWORD`")
	cmd.Flags().BoolVar(&place.First, "first", false, "put it at the top of its section or parent")
}

var moveFlagNames = []string{"section", "parent", "before", "after", "first", "to"}

func (a *app) moveFlags(cmd *cobra.Command, place *todo.Place, to *string) {
	a.placeFlags(cmd, place)
	cmd.Flags().StringVar(to, "to", "", "move it to the list `FILE`: a path or a plan's name")
}

// needsOneFlag is cobra's MarkFlagsOneRequired in plainer words.
func needsOneFlag(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, _ []string) error {
		if slices.ContainsFunc(names, cmd.Flags().Changed) {
			return nil
		}
		return usageErrorf("%s needs one of --%s", cmd.Name(), strings.Join(names, ", --"))
	}
}

// refuseEmpty stops a flag given as "", as from an unset shell variable, from passing as no flag at all.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return usageErrorf("--%s is empty", name)
		}
	}
	return nil
}
