package mcp

import (
	"context"
	"encoding/base64"
	"strings"
	"testing"
)

var listing = request(1, "tools/list", "")

func TestOnePOSTIsAWholeConversation(t *testing.T) {
	s := serve(t, HTTPOptions{})
	for _, route := range []string{"POST /mcp", "POST /mcp/", "POST /"} {
		got := s.want(200, route, adding(1, "curl"), "Content-Type: application/x-www-form-urlencoded")
		wantEqual(t, "type", got.header.Get("Content-Type"), "application/json")
		wantIn(t, got.text(), "Added curl")
	}
	s.want(404, "POST /other", listing)
	s.want(405, "PUT /mcp", listing)
	wantEqual(t, "body", s.want(202, post, initialized).text(), "")
	wantIn(t, s.want(400, post, "{").text(), "-32700")
	wantIn(t, s.want(400, post, "").text(), "-32700")
	wantIn(t, s.want(413, post, adding(7, strings.Repeat("x", maxMessageBytes))).text(), `"id":7`, "4 MiB")
	wantIn(t, s.want(200, post, request(1, "resources/subscribe", `"uri":"words://all"`)).text(), "needs a session")
}

func TestGuard(t *testing.T) {
	s := serve(t, HTTPOptions{Token: "secret"})
	const token = "Authorization: Bearer secret"
	port := s.url[strings.LastIndex(s.url, ":"):]
	for status, headers := range map[int][]string{
		200: {token, "Authorization: bearer secret", "Origin: " + s.url, "Origin: http://localhost" + port, "Host: LOCALHOST" + port, "Host: [::1]" + port},
		401: {"Authorization: ", "Authorization: Bearer", "Authorization: Bearer secre", "Authorization: Basic secret", "Authorization: secret"},
		403: {"Origin: http://page.invalid" + port, "Origin: null", "Origin: http://localhost:1", "Host: page.invalid" + port, "Host: localhost.invalid"},
	} {
		for _, header := range headers {
			s.want(status, post, adding(1, "word"), token, header)
		}
	}
	wantEqual(t, "words added", len(s.words), 6)
	for _, route := range []string{"GET /mcp", "DELETE /mcp", "POST /other"} {
		wantEqual(t, "challenge", s.want(401, route, "").header.Get("WWW-Authenticate"), "Bearer")
	}
}

func TestModernHeaders(t *testing.T) {
	s := serve(t, HTTPOptions{})
	show := request(1, "tools/call", `"name":"show",`+modernMeta)
	future := strings.Replace(show, modernRevision, "2030-01-01", 1)
	for _, c := range []struct {
		status  int
		part    string
		body    string
		headers []string
	}{
		{200, `"complete"`, show, modern("tools/call", "Mcp-Name: show")},
		{200, `"complete"`, show, modern("tools/call", "Mcp-Name: =?base64?"+base64.StdEncoding.EncodeToString([]byte("show"))+"?=")},
		{200, `"complete"`, show, modern("tools/call", "Mcp-Name: show", "Mcp-Session-Id: ignored")},
		{400, "-32602", listing, modern("tools/list")},
		{400, "-32020", show, nil},
		{400, "-32020", future, modern("tools/call", "Mcp-Name: show")},
		{400, "-32022", future, []string{"MCP-Protocol-Version: 2030-01-01"}},
		{400, "-32022", listing, []string{"MCP-Protocol-Version: 1999-01-01"}},
		{400, "-32020", show, modern("tools/list", "Mcp-Name: show")},
		{400, "-32020", show, modern("tools/call")},
		{400, "-32020", show, modern("tools/call", "Mcp-Name: add")},
		{404, "-32601", request(1, "ping", modernMeta), modern("ping")},
	} {
		wantIn(t, s.want(c.status, post, c.body, c.headers...).text(), c.part)
	}
}

func TestBatchesBelongToOneRevision(t *testing.T) {
	s := serve(t, HTTPOptions{})
	batch := "[" + adding(1, "a") + "," + initialized + "," + adding(2, "b") + "]"
	wantIn(t, s.want(200, post, batch, s.open(batchRevision)).text(), `[{"jsonrpc":"2.0","id":1`, `"id":2`)
	s.want(200, post, batch)
	s.want(400, post, batch, s.open(newestLegacy))
	s.want(400, post, batch, "MCP-Protocol-Version: 2025-06-18")
	wantEqual(t, "words", strings.Join(s.words, ""), "abab")
}

func TestLegacySession(t *testing.T) {
	s := serve(t, HTTPOptions{})
	session := s.open(newestLegacy)
	s.want(405, "GET /mcp", "")
	s.want(200, post, request(1, "resources/subscribe", `"uri":"words://all"`), session)
	replaced := s.want(200, "GET /mcp", "", session)
	stream := s.want(200, "GET /mcp", "", session)
	wantEqual(t, "event on the replaced stream", replaced.event(), "")
	s.change("words://all")
	wantIn(t, stream.event(), "resources/list_changed")
	wantIn(t, stream.event(), "resources/updated")
	s.want(204, "DELETE /mcp", "", session)
	wantEqual(t, "event after DELETE", stream.event(), "")
	s.want(404, post, listing, session)
	wantEqual(t, "listeners", len(s.notifier.listeners), 0)
}

func TestEachSessionIsItsOwnCaller(t *testing.T) {
	s := serve(t, HTTPOptions{})
	who := func(session string) string {
		return s.want(200, post, request(1, "tools/call", `"name":"who"`), session).text()
	}
	first, second := s.open(newestLegacy), s.open(newestLegacy)
	wantEqual(t, "the same session", who(first), who(first))
	wantEqual(t, "two sessions are one caller", who(first) == who(second), false)
	named := func(name string) string {
		meta := strings.Replace(modernMeta, "{", `{"io.modelcontextprotocol/clientInfo":{"name":"`+name+`"},`, 1)
		return s.want(200, post, request(1, "tools/call", `"name":"who",`+meta), modern("tools/call", "Mcp-Name: who")...).text()
	}
	wantEqual(t, "the same name", named("a"), named("a"))
	wantEqual(t, "two names are one caller", named("a") == named("b"), false)
}

func TestAnIdleSessionMakesRoom(t *testing.T) {
	s := serve(t, HTTPOptions{})
	streaming, idle := s.open(newestLegacy), s.open(newestLegacy)
	s.want(200, "GET /mcp", "", streaming)
	for range maxSessions - 1 {
		s.open(newestLegacy)
	}
	s.want(404, post, listing, idle)
	s.want(200, post, listing, streaming)
}

func TestRateLimit(t *testing.T) {
	s := serve(t, HTTPOptions{CallsPerSecond: 2})
	three := "[" + strings.Repeat(adding(1, "over")+",", 2) + adding(1, "over") + "]"
	wantEqual(t, "Retry-After", s.want(429, post, three).header.Get("Retry-After"), "1")
	served := 0
	for must(s.do(t.Context(), post, adding(1, "within"))).status == 200 && served < 1000 {
		served++
	}
	wantEqual(t, "the burst is served and then no more", served >= 2 && served < 1000, true)
	wantEqual(t, "words added", len(s.words), served)
	s.want(200, post, listing)
}

func TestCancellationOverHTTP(t *testing.T) {
	s := serve(t, HTTPOptions{})
	ctx, disconnect := context.WithCancel(t.Context())
	go func() { _, _ = s.do(ctx, post, waiting, modern("tools/call", "Mcp-Name: wait")...) }()
	<-s.entered
	disconnect()
	<-s.entered

	session := s.open(newestLegacy)
	replied := make(chan string)
	go func() {
		replied <- must(s.do(t.Context(), post, request(1, "tools/call", `"name":"wait"`), session)).text()
	}()
	<-s.entered
	s.want(202, post, cancelling(1), session)
	wantIn(t, <-replied, "canceled")
}

func TestShutdownDrainsCallsAndEndsSubscriptions(t *testing.T) {
	s := serve(t, HTTPOptions{})
	stream := s.want(200, post, request(`"s"`, "subscriptions/listen", `"notifications":{"resourcesListChanged":true},`+modernMeta), modern("subscriptions/listen")...)
	wantIn(t, stream.event(), "acknowledged")
	s.change("words://all")
	wantIn(t, stream.event(), "list_changed", `subscriptionId":"s"`)

	replied := make(chan string)
	go func() {
		replied <- must(s.do(t.Context(), post, waiting, modern("tools/call", "Mcp-Name: wait")...)).text()
	}()
	<-s.entered
	go func() { _ = s.stop() }() // the clean-up checks its result
	wantIn(t, stream.event(), `"id":"s"`, `"resultType":"complete"`)
	close(s.proceed)
	wantIn(t, <-replied, "Waited")
}
