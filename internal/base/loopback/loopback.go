// Package loopback is what Overrule's local servers share.
package loopback

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// Serve answers until ctx ends, and returns once the requests in flight have their answers.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

// Is reports whether a host name or address can only mean this machine.
func Is(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Addressed reports whether a request's Host header names this machine. That stops DNS
// rebinding, in which a page elsewhere points its own name at this machine.
func Addressed(r *http.Request) bool { return Is((&url.URL{Host: r.Host}).Hostname()) }
