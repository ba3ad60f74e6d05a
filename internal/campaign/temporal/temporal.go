package temporal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/campaign/bucket"
	"github.com/overrule/overrule/internal/campaign/job"
)

// Fleet is a job.Fleet.
type Fleet struct{}

// commonQueue is polled by every worker. Its number is raised with any change to
// the workflows or to what they carry, so that two versions never share a job.
const commonQueue = "overrule-1"

// queueOf is polled only by the workers that have a judge of that identity.
func queueOf(identity string) string { return commonQueue + "-" + identity }

// requestTimeout bounds a request that the server answers at once if it is there.
const requestTimeout = 10 * time.Second

// connection is one process's clients of the server and the bucket.
type connection struct {
	job.Site
	client client.Client
	bucket *bucket.Bucket
}

// connect takes the namespace, TLS and the API key from the same places as Temporal's own clients.
func connect(ctx context.Context, site job.Site, logger log.Logger) (*connection, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, bad.Errorf("Temporal's settings: %w", err)
	}
	b, err := bucket.Open(ctx, site.Bucket)
	if err != nil {
		return nil, err
	}
	options.HostPort = site.Server
	options.Logger = logger
	options.ConnectionOptions.GetSystemInfoTimeout = requestTimeout
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("no Temporal server answers at %s (%w): check the address, "+
			"and TEMPORAL_TLS and TEMPORAL_API_KEY if it needs them", site.Server, err)
	}
	namespace := cmp.Or(options.Namespace, client.DefaultNamespace)
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// Any other failure may only mean that this key is not allowed to ask.
	_, err = c.WorkflowService().DescribeNamespace(ctx,
		&workflowservice.DescribeNamespaceRequest{Namespace: namespace})
	if is[*serviceerror.NamespaceNotFound](err) {
		c.Close()
		return nil, bad.Errorf("the Temporal server at %s has no namespace %q: "+
			"name one in TEMPORAL_NAMESPACE", site.Server, namespace)
	}
	return &connection{Site: site, client: c, bucket: b}, nil
}

// is reports whether err wraps an E.
func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}
