package mcp

import "context"

func (s *Server) subscribe(ctx context.Context, c *call) (object, error) {
	if c.session.anonymous {
		return nil, invalidRequest("A subscription needs a session: send initialize, then its Mcp-Session-Id header")
	}
	return object{}, s.follow(ctx, c, c.session.listener, c.params.URI)
}

// follow reads the resource so that the watch covers it. One that cannot be
// read yet is still followed: its arrival is a change.
func (s *Server) follow(ctx context.Context, c *call, l *listener, uri string) error {
	err := l.subscribe(uri)
	if err == nil && s.config.ReadResource != nil {
		_, _ = s.config.ReadResource(ctx, c.caller, uri)
	}
	return err
}

func (*Server) unsubscribe(_ context.Context, c *call) (object, error) {
	c.session.listener.unsubscribe(c.params.URI)
	return object{}, checkURI(c.params.URI)
}

// A filter is what a modern client listens for. It lacks promptsListChanged,
// which the server does not declare and so must not acknowledge.
type filter struct {
	ToolsListChanged      bool     `json:"toolsListChanged,omitempty"`
	ResourcesListChanged  bool     `json:"resourcesListChanged,omitempty"`
	ResourceSubscriptions []string `json:"resourceSubscriptions,omitempty"`
}

// listen opens a modern subscription. The transport sends the acknowledgement,
// then the listener's notices, and removes the listener at the end.
func (s *Server) listen(ctx context.Context, c *call) (l *listener, acknowledgement notification, err error) {
	defer recoverAsFault(c, &err)
	wanted := c.params.Notifications
	if wanted == nil {
		return nil, notification{}, invalidParams(`"notifications" is required`)
	}
	if wanted.ResourcesListChanged || len(wanted.ResourceSubscriptions) > 0 {
		s.notifier.start()
	}
	l = newListener(c.id, wanted.ResourcesListChanged)
	for _, uri := range wanted.ResourceSubscriptions {
		if err := s.follow(ctx, c, l, uri); err != nil {
			return nil, notification{}, err
		}
	}
	s.notifier.add(l)
	return l, l.notice("notifications/subscriptions/acknowledged", object{"notifications": wanted}), nil
}

// farewell tells a modern listener that the server ended its subscription on purpose.
func (s *Server) farewell(l *listener) *reply {
	return success(l.subscriptionID, s.modernize(l.tag(object{}), "complete"))
}
