package cli

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/campaign/runner"
	"github.com/overrule/overrule/internal/show/report"
)

// jobsHandedOut keeps 32 workers of the default width busy.
const jobsHandedOut = 256

// siteFlags are the two flags that judge and worker share.
type siteFlags struct{ job.Site }

func (f *siteFlags) addSiteFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Server, "temporal", "", "the Temporal server's `HOST:PORT`")
	cmd.Flags().StringVar(&f.Bucket, "bucket", "", "the `URL` through which evidence and results travel: file:///FOLDER or s3://BUCKET/PREFIX")
	cmd.MarkFlagsRequiredTogether("temporal", "bucket")
}

func (f *siteFlags) checkSite() error {
	if _, port, err := net.SplitHostPort(f.Server); err != nil || port == "" || strings.Contains(f.Server, "/") {
		return bad.Errorf("--temporal is %q: give a host and a port, such as localhost:7233", f.Server)
	}
	return nil
}

// fleet returns the plug, and the site with a way to speak to the user.
func (a *app) fleet(f siteFlags) (job.Fleet, job.Site, error) {
	if a.plugs.Temporal == nil {
		return nil, f.Site, errors.New("this build cannot speak to Temporal")
	}
	var speaking sync.Mutex
	f.Sayf = func(format string, args ...any) {
		speaking.Lock()
		defer speaking.Unlock()
		a.sayf(format, args...)
	}
	return a.plugs.Temporal, f.Site, nil
}

type submitFlags struct {
	siteFlags
	heartbeat, wait time.Duration
}

func (f *submitFlags) addSubmitFlags(cmd *cobra.Command) {
	f.addSiteFlags(cmd)
	cmd.Flags().DurationVar(&f.heartbeat, "heartbeat-timeout", 30*time.Second, "with --temporal: how long a worker may be silent before it counts as lost")
	cmd.Flags().DurationVar(&f.wait, "wait", 2*time.Minute, "with --temporal: how long to wait when a judge has no worker, or the server is away")
}

func (f *submitFlags) checkSubmission(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case !given("temporal") && (given("heartbeat-timeout") || given("wait")):
		return bad.Errorf("--heartbeat-timeout and --wait need --temporal")
	case !given("temporal"):
		return nil
	case f.heartbeat < time.Second || f.heartbeat > time.Hour:
		return bad.Errorf("--heartbeat-timeout is %s: give a time from 1s to 1h", f.heartbeat)
	case f.wait < 0:
		return bad.Errorf("--wait is %s: give a time such as 10m", f.wait)
	}
	return f.checkSite()
}

// submit runs a campaign on workers, once what they have done for earlier commands is stored.
func (a *app) submit(ctx context.Context, f *submitFlags, order campaign.Order, options campaign.Options) (*campaign.Summary, error) {
	fleet, site, err := a.fleet(f.siteFlags)
	if err != nil {
		return nil, err
	}
	remote, err := fleet.Submit(ctx, site, job.Submission{Blobs: a.study.Blobs, Heartbeat: f.heartbeat, Wait: f.wait})
	if err != nil {
		return nil, err
	}
	defer remote.Close()
	collected, err := runner.Collect(ctx, a.study, remote, max(options.Width, jobsHandedOut), func(jobs int) {
		a.sayf("collecting %s that an earlier command handed out", report.Counted(jobs, "job"))
	})
	if err != nil {
		return nil, err
	}
	options.Executor = remote
	summary, err := a.runCampaign(ctx, order, options, remote.Bucket())
	if err == nil {
		summary.Collected = collected
	}
	return summary, err
}
