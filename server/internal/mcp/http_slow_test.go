package mcp

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener without sockets, so that timeouts run on a synctest bubble's clock.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error { close(p); return nil }
func (pipes) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv6loopback} }

func (f *fixture) serveOnPipes(t *testing.T, ctx context.Context) pipes {
	p := make(pipes)
	ended := make(chan error)
	go func() { ended <- f.ServeStreamableHTTP(ctx, p, HTTPOptions{}) }()
	t.Cleanup(func() { wantEqual(t, "error at shutdown", <-ended, nil) })
	return p
}

// send returns once the server has taken all of text. The pipe has no buffer.
func (p pipes) send(t *testing.T, text string) net.Conn {
	client, server := net.Pipe()
	t.Cleanup(func() { client.Close() })
	p <- server
	_, err := io.WriteString(client, text)
	wantEqual(t, "error while sending", err, nil)
	return client
}

func rawPost(body string, headers ...string) string {
	headers = append(headers, "Host: localhost", "Connection: close", fmt.Sprint("Content-Length: ", len(body)))
	return "POST /mcp HTTP/1.1\r\n" + strings.Join(headers, "\r\n") + "\r\n\r\n" + body
}

func readAll(conn net.Conn) string { return string(must(io.ReadAll(conn))) }

func TestSlowClientsAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, whole := newFixture().serveOnPipes(t, t.Context()), rawPost(listing)
		for text, timeout := range map[string]time.Duration{whole[:30]: headerTimeout, whole[:len(whole)-1]: clientTimeout} {
			started := time.Now()
			readAll(p.send(t, text))
			wantEqual(t, "time until the hang-up", time.Since(started), timeout)
		}
		unread := p.send(t, whole)
		time.Sleep(clientTimeout + time.Second)
		wantEqual(t, "a reply that was not taken in time", readAll(unread), "")
		wantIn(t, readAll(p.send(t, whole)), "200 OK")
	})
}

func TestAQuietStreamOutlivesEveryTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture()
		listen := request(1, "subscriptions/listen", `"notifications":{"resourcesListChanged":true},`+modernMeta)
		stream := f.serveOnPipes(t, t.Context()).send(t, rawPost(listen, modern("subscriptions/listen")...))
		time.AfterFunc(time.Hour, func() { f.change("words://all") })
		wantEqual(t, "error", stream.SetReadDeadline(time.Now().Add(time.Hour+time.Second)), nil)
		events, _ := io.ReadAll(stream)
		wantIn(t, string(events), "acknowledged", ":\n\n", "list_changed")
	})
}

func TestAnOversizedBodyIsTakenWholeBeforeItIsRefused(t *testing.T) {
	body := adding(7, strings.Repeat("x", 2*maxMessageBytes))
	chunked := "POST /mcp HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n" +
		fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(body), body)
	synctest.Test(t, func(t *testing.T) {
		p := newFixture().serveOnPipes(t, t.Context())
		for _, text := range []string{rawPost(body), chunked} {
			wantIn(t, readAll(p.send(t, text)), "413", `"id":7`, "4 MiB")
		}
		atTheLimit := strings.Repeat(" ", maxMessageBytes-len(listing)) + listing
		wantIn(t, readAll(p.send(t, rawPost(atTheLimit))), "200 OK")
	})
}

func TestShutdownDoesNotWaitForAnUnusedConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		spare := newFixture().serveOnPipes(t, ctx).send(t, "")
		synctest.Wait()
		stop()
		stopped := time.Now()
		readAll(spare)
		wantEqual(t, "time until the hang-up", time.Since(stopped), 0)
	})
}
