// Overrule measures how far the judges of AI agents can be trusted.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/overrule/overrule/internal/cli"
)

// plugs is filled by the files beside this one, one for each part that is slow to link.
var plugs cli.Plugs

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets work wind down; a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	streams := cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	os.Exit(cli.Main(ctx, os.Args[1:], streams, plugs))
}
