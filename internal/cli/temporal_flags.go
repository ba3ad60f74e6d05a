package cli

import (
	"net"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign/job"
)

// siteFlags are the two flags that judge and worker share.
type siteFlags struct{ job.Site }

func (f *siteFlags) addSiteFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Server, "temporal", "",
		"share the calls among machines, through the Temporal server at `HOST:PORT`")
	cmd.Flags().StringVar(&f.Bucket, "bucket", "",
		"with --temporal: the `URL` of storage that all the machines can reach, "+
			"file:///FOLDER or s3://BUCKET/PREFIX")
	cmd.MarkFlagsRequiredTogether("temporal", "bucket")
}

func (f *siteFlags) checkSite() error {
	_, port, err := net.SplitHostPort(f.Server)
	if err != nil || port == "" || strings.Contains(f.Server, "/") {
		return bad.Errorf("--temporal is %q: give a host and a port, such as localhost:7233",
			f.Server)
	}
	return nil
}

type submitFlags struct {
	siteFlags
	heartbeat, wait time.Duration
}

func (f *submitFlags) addSubmitFlags(cmd *cobra.Command) {
	f.addSiteFlags(cmd)
	cmd.Flags().DurationVar(&f.heartbeat, "heartbeat-timeout", 30*time.Second,
		"with --temporal: how long a worker may be silent before it counts as lost")
	cmd.Flags().DurationVar(&f.wait, "wait", 2*time.Minute,
		"with --temporal: how long to wait when a judge has no worker, or the server is away")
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
