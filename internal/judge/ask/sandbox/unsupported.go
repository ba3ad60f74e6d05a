//go:build !linux

package sandbox

import "context"

// Run refuses every job.
func Run(context.Context, Job) (Result, error) { return Result{}, Installed() }
