package mcp

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// A guard keeps out web pages, by Host and Origin, and strangers, by the token.
type guard struct {
	next     http.Handler
	token    string
	loopback bool
}

func (g guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case g.loopback && !IsLoopback(r.Host):
		refuse(w, http.StatusForbidden, "", "This server answers only to the Host localhost or a loopback address")
	case foreignOrigin(r):
		refuse(w, http.StatusForbidden, "", "This server takes no requests from another Origin")
	case !g.authorized(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, "", `Send this server's token in the header "Authorization: Bearer TOKEN"`)
	default:
		g.next.ServeHTTP(w, r)
	}
}

func (g guard) authorized(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return g.token == "" ||
		strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(g.token)) == 1
}

// foreignOrigin counts another port of this machine as foreign: it is another program's page.
func foreignOrigin(r *http.Request) bool {
	header := r.Header.Get("Origin")
	if header == "" {
		return false
	}
	origin, err := url.Parse(header)
	if err != nil || origin.Scheme != "http" && origin.Scheme != "https" {
		return true
	}
	alias := IsLoopback(origin.Host) && IsLoopback(r.Host) && origin.Port() == (&url.URL{Host: r.Host}).Port()
	return !alias && !strings.EqualFold(origin.Host, r.Host)
}

// IsLoopback reports whether a host, with or without a port, can only mean this
// machine. It resolves no name.
func IsLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.Unmap().IsLoopback()
}
