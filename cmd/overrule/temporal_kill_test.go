package main

import (
	"bytes"
	"database/sql"
	"errors"
	"image"
	"image/png"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/overrule/overrule/internal/study"
	"github.com/overrule/overrule/internal/testutil/servertest"
)

const lostAfter = 6 * time.Second

func TestNothingIsLostOrDoubledWhenEachPartIsKilled(t *testing.T) {
	t.Parallel()
	const runs, trials, inFlight = 20, 2, 6
	server, s3 := servertest.Temporal(t), servertest.StartS3(t)
	f := newFleet(t, server, runs, "")
	f.bucket, f.env = s3.URL("kill"), []string{
		"AWS_ACCESS_KEY_ID=" + servertest.AccessKey, "AWS_SECRET_ACCESS_KEY=" + servertest.SecretKey,
	}
	local := f.newStudy(runs, "")
	importPictures(t, f.dir, local)
	judge := func(args ...string) *process {
		return f.judge(append(args, "--trials=2", "--heartbeat-timeout", lostAfter.String())...).start()
	}
	workers := []*process{f.worker("", "-j2"), f.worker("", "-j2"), f.worker("", "-j2")}

	t.Log("a worker dies with two calls under way, and only those two are made again")
	release := f.hold()
	submitter := judge("--limit=8")
	f.awaitHeld(inFlight)
	workers[0].signal(os.Kill).exits(-1)
	release()
	submitter.exits(0, "8 new verdicts")
	f.expect(8+2, 8)
	f.worker("", "-j2")

	t.Log("the submitter dies, and a command that may spend nothing collects its calls")
	release = f.hold()
	submitter = judge("-j6")
	f.awaitHeld(inFlight)
	submitter.signal(os.Kill).exits(-1)
	release()
	judge("--limit=1", "--budget=0").exits(1, "Collected 6 verdicts", "the budget of $0 ran out")
	f.expect(14+2, 14)

	t.Log("the server is away for so long that it takes the workers for lost, and their calls still count")
	release = f.hold()
	submitter = judge("-j6")
	f.awaitHeld(inFlight)
	server.Kill()
	time.Sleep(lostAfter)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	f.worker("", "-j6") // the others have no room
	awaitRedelivery(t, server, inFlight)
	release()
	submitter.exits(0)
	const judged = (runs + 1) * trials
	f.expect(judged+2, judged)

	here := command(t, local, "judge", "--trials=2")
	here.Env = append(here.Env, "KEY="+markKey)
	here.exits(0)
	for _, args := range [][]string{{"score", "--format=json"}, {"export", "verdicts"}} {
		got := command(t, f.dir, args...).exits(0).stdout.String()
		want := command(t, local, args...).exits(0).stdout.String()
		if got != want {
			t.Errorf("%v differs from a local run's:\n%s\nwant\n%s", args, got, want)
		}
	}
	checkStudy(t, f.dir, local, (runs+2)*trials)
	private := []string{markKey, markLabel, markRunID, markPath, "gt_success", servertest.SecretKey}
	checkMarks(t, "the bucket", bucketBytes(t, s3), []string{markEvidence, markReply}, private)
	checkMarks(t, "history", historyBytes(t, server, judged), []string{`"ticket"`},
		append(private, markEvidence, markReply, "VERDICT"))
}

// importPictures adds a run with a screenshot, and one whose screenshot is lost.
func importPictures(t *testing.T, studies ...string) {
	dir := t.TempDir()
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2400, 30))); err != nil {
		t.Fatal(err)
	}
	writeFile(t, dir, markPath+".png", picture.String())
	line := `{"run_id":"ID","task_id":"ID","instruction":"` + markEvidence +
		` 0","gt_success":true,"steps":[{"action":"look","screenshot":"` + markPath + `FILE"}]}` + "\n"
	file := writeFile(t, dir, "runs.jsonl", strings.NewReplacer("\"ID\"", `"seen"`, "FILE", ".png").Replace(line)+
		strings.NewReplacer("\"ID\"", `"lost"`, "FILE", "-lost.png").Replace(line))
	for _, dir := range studies {
		command(t, dir, "import", file).exits(0)
	}
}

// checkStudy wants one attempt for each trial, no ticket left, and every blob
// that a local run keeps.
func checkStudy(t *testing.T, dir, local string, attempts int64) {
	s, err := study.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	err = s.View(t.Context(), func(tx *study.Tx) error {
		last, err := tx.LastAttempt()
		tickets, ticketErr := tx.Tickets()
		if last != attempts || len(tickets) > 0 {
			t.Errorf("%d attempts are stored, want %d; %d tickets are left", last, attempts, len(tickets))
		}
		return errors.Join(err, ticketErr)
	})
	kept := blobsIn(t, local)
	for _, hash := range kept {
		if err == nil {
			_, err = s.Blobs.Get(hash)
		}
	}
	if err != nil {
		t.Errorf("of a local run's %d blobs: %v", len(kept), err)
	}
}

func blobsIn(t *testing.T, dir string) []string {
	db, err := sql.Open("sqlite", filepath.Join(dir, study.DataDir, "study.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var packed string // with no rows it is null, which fails
	if err := db.QueryRow(`SELECT lower(group_concat(hex(sha256))) FROM packed_blobs`).Scan(&packed); err != nil {
		t.Fatal(err)
	}
	hashes := strings.Split(packed, ",")
	files, _ := filepath.Glob(filepath.Join(dir, study.DataDir, "blobs", "*", "*"))
	for _, path := range files {
		hashes = append(hashes, filepath.Base(filepath.Dir(path))+filepath.Base(path))
	}
	return hashes
}

func checkMarks(t *testing.T, place string, data []byte, present, absent []string) {
	for _, mark := range append(present, absent...) {
		if found := bytes.Contains(data, []byte(mark)); found != slices.Contains(present, mark) {
			t.Errorf("whether %s holds %q: %t", place, mark, found)
		}
	}
}

func bucketBytes(t *testing.T, s3 *servertest.S3) (all []byte) {
	for info := range s3.Client.ListObjectsIter(t.Context(), servertest.Bucket,
		minio.ListObjectsOptions{Recursive: true}) {
		object, err := s3.Client.GetObject(t.Context(), servertest.Bucket, info.Key, minio.GetObjectOptions{})
		err = errors.Join(info.Err, err)
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(object)
		err = errors.Join(err, object.Close())
		if err != nil {
			t.Fatal(err)
		}
		all = append(append(all, info.Key...), data...)
	}
	return all
}

func dial(t *testing.T, server *servertest.Server) client.Client {
	c, err := client.Dial(client.Options{HostPort: server.Address, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func workflows(t *testing.T, c client.Client, query string) []*workflow.WorkflowExecutionInfo {
	list, err := c.ListWorkflow(t.Context(),
		&workflowservice.ListWorkflowExecutionsRequest{PageSize: 1000, Query: query})
	if err != nil {
		t.Fatal(err)
	}
	return list.Executions
}

// awaitRedelivery returns once that many jobs are with a second worker.
func awaitRedelivery(t *testing.T, server *servertest.Server, jobs int) {
	c := dial(t, server)
	await(t, "the jobs are delivered again", func() bool {
		time.Sleep(time.Second) // the server limits the rate of listings
		again := 0
		for _, w := range workflows(t, c, "ExecutionStatus = 'Running'") {
			state, _ := c.WorkflowService().DescribeWorkflowExecution(t.Context(),
				&workflowservice.DescribeWorkflowExecutionRequest{
					Namespace: client.DefaultNamespace, Execution: w.Execution,
				})
			for _, call := range state.GetPendingActivities() {
				if call.Attempt > 1 && call.State == enums.PENDING_ACTIVITY_STATE_STARTED {
					again++
				}
			}
		}
		return again == jobs
	})
}

// historyBytes reads every workflow, of which each job must be one, and short.
func historyBytes(t *testing.T, server *servertest.Server, jobs int) (all []byte) {
	c := dial(t, server)
	await(t, "every job is listed", func() bool {
		return len(workflows(t, c, "WorkflowType = 'overrule.job'")) >= jobs
	})
	for _, w := range workflows(t, c, "") {
		events := c.GetWorkflowHistory(t.Context(), w.Execution.WorkflowId, w.Execution.RunId,
			false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
		for count := 0; events.HasNext(); count++ {
			event, err := events.Next()
			if err != nil || count > 30 {
				t.Fatalf("event %d of %s: %v", count, w.Execution.WorkflowId, err)
			}
			data, err := event.Marshal()
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, data...)
		}
	}
	return all
}
