package mcp

import "context"

func (*Server) subscribe(_ context.Context, c *call) (object, error) {
	if c.session.anonymous {
		return nil, invalidRequest("A subscription needs a session: send initialize, then its Mcp-Session-Id header")
	}
	return object{}, c.session.listener.subscribe(c.params.URI)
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
func (s *Server) listen(c *call) (l *listener, acknowledgement notification, err error) {
	wanted := c.params.Notifications
	if wanted == nil {
		return nil, notification{}, invalidParams(`"notifications" is required`)
	}
	l = newListener(c.id, wanted.ResourcesListChanged)
	for _, uri := range wanted.ResourceSubscriptions {
		if err := l.subscribe(uri); err != nil {
			return nil, notification{}, err
		}
	}
	if wanted.ResourcesListChanged || len(wanted.ResourceSubscriptions) > 0 {
		s.notifier.start()
	}
	s.notifier.add(l)
	return l, l.notice("notifications/subscriptions/acknowledged", object{"notifications": wanted}), nil
}

// farewell tells a modern listener that the server ended its subscription on purpose.
func (s *Server) farewell(l *listener) *reply {
	return success(l.subscriptionID, s.modernize(l.tag(object{}), "complete"))
}
