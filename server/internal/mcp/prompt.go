package mcp

import (
	"context"
	"encoding/json"
	"slices"
)

// A Prompt is a message that the user picks, often as a slash command.
type Prompt struct {
	Name        string           `json:"name"`
	Title       string           `json:"title,omitempty"`
	Description string           `json:"description,omitempty"`
	Arguments   []PromptArgument `json:"arguments,omitempty"`

	// Get returns the text of the user's message. Required arguments are not
	// empty. An error is reported to the client as invalid params.
	Get      func(ctx context.Context, caller Caller, arguments map[string]string) (string, error) `json:"-"`
	Complete Completer                                                                             `json:"-"`
}

// A PromptArgument is a string that the client asks the user for.
type PromptArgument struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required,omitempty"`
}

// A Completion asks for values of a prompt's argument or a template's variable.
type Completion struct {
	Argument string
	// Typed is the value so far.
	Typed string
	// Others holds the arguments that the user has already given.
	Others map[string]string
}

// A Completer returns matching values, best first; the client gets the first 100.
type Completer func(context.Context, Caller, Completion) ([]string, error)

const maxCompletions = 100

func (s *Server) listPrompts(_ context.Context, c *call) (object, error) {
	return page(c, "prompts", s.config.Prompts)
}

func (s *Server) prompt(name string) (Prompt, error) {
	at := slices.IndexFunc(s.config.Prompts, func(p Prompt) bool { return p.Name == name })
	if at < 0 {
		return Prompt{}, invalidParams("Unknown prompt %.80q; prompts/list names the prompts", name)
	}
	return s.config.Prompts[at], nil
}

func (s *Server) getPrompt(ctx context.Context, c *call) (object, error) {
	prompt, err := s.prompt(c.params.Name)
	if err != nil {
		return nil, err
	}
	var given map[string]string
	if raw := c.params.Arguments; len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, invalidParams("A prompt's arguments must be an object of strings")
	}
	for _, argument := range prompt.Arguments {
		if argument.Required && given[argument.Name] == "" {
			return nil, invalidParams("The prompt %q needs the argument %q", prompt.Name, argument.Name)
		}
	}
	message, err := prompt.Get(ctx, c.caller, given)
	if err != nil {
		return nil, invalidParams("%v", err)
	}
	return object{"messages": []object{{"role": "user", "content": text(message)}}}, nil
}

func (s *Server) complete(ctx context.Context, c *call) (object, error) {
	completer, err := s.completer(c.params.Ref)
	if err != nil {
		return nil, err
	}
	var values []string
	if completer != nil {
		values, err = completer(ctx, c.caller, Completion{c.params.Argument.Name, c.params.Argument.Value, c.params.Context.Arguments})
		if err != nil {
			return nil, err
		}
	}
	shown := append([]string{}, values[:min(len(values), maxCompletions)]...)
	return object{"completion": object{"values": shown, "total": len(values), "hasMore": len(shown) < len(values)}}, nil
}

// A reference names the prompt or the resource template to complete for.
type reference struct{ Type, Name, URI string }

func (s *Server) completer(ref reference) (Completer, error) {
	if ref.Type == "ref/prompt" {
		prompt, err := s.prompt(ref.Name)
		return prompt.Complete, err
	}
	for _, template := range s.config.Templates {
		if ref.Type == "ref/resource" && template.URITemplate == ref.URI {
			return template.Complete, nil
		}
	}
	return nil, invalidParams(`"ref" names no prompt and no resource template`)
}
