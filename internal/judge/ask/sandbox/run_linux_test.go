package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/overrule/overrule/internal/testutil/need"
)

// shell runs a bash script as the job's program.
func shell(t *testing.T, job Job, script string) Result {
	t.Helper()
	need.Program(t, "bwrap")
	job.Argv = []string{"/bin/bash", "-c", script}
	result, err := Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func prints(t *testing.T, result Result, want string) {
	t.Helper()
	if string(result.Stdout) != want {
		t.Errorf("printed %q, want %q\n%s", result.Stdout, want, result.Stderr)
	}
}

// readableFile writes a file that only the sandbox's walls can keep from any user.
func readableFile(t *testing.T, name, content string) string {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.Chmod(filepath.Dir(dir), 0o755), os.Chmod(dir, 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFilesGoInAndTheAnswerComesOut(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	result := shell(t, Job{
		Task:    map[string][]byte{"files/a b.txt": []byte("evidence ")},
		Home:    map[string][]byte{".config/x": []byte("settings ")},
		Scripts: map[string][]byte{"s": []byte("#!/bin/sh\necho script")},
		Answer:  "verdict.json",
	}, `{ cat "/task/files/a b.txt" ~/.config/x; `+ScriptDir+`/s; } >verdict.json; echo more >>~/.config/x && pwd; exit 7`)
	prints(t, result, "/work\n")
	if string(result.Answer) != "evidence settings script\n" || result.ExitCode != 7 || result.AnswerErr != nil {
		t.Errorf("answer %q (%v), exit %d", result.Answer, result.AnswerErr, result.ExitCode)
	}
}

func TestTheHostsFilesAreOutOfReachUnlessBound(t *testing.T) {
	labels := readableFile(t, "labels.jsonl", "gt_success")
	script := fmt.Sprintf("cat %s || echo absent; echo x >%[1]s || echo unwritten", labels)
	prints(t, shell(t, Job{}, script), "absent\nunwritten\n")
	// A bind reaches into a folder that only its owner may enter.
	if err := os.Chmod(filepath.Dir(labels), 0o700); err != nil {
		t.Fatal(err)
	}
	prints(t, shell(t, Job{Binds: []string{labels}}, script), "gt_successunwritten\n")
}

func TestTheEnvironmentAndHomeAreEmpty(t *testing.T) {
	t.Setenv("SECRET_KEY", "sk-secret")
	result := shell(t, Job{Env: map[string]string{"GIVEN": "1"}},
		`env | cut -d= -f1 | sort | xargs; ls -A ~ /work /task | xargs; cat /proc/*/environ /proc/*/cmdline | grep -ac 'sk-secre[t]'`)
	prints(t, result, "GIVEN HOME LANG PATH PWD SHLVL _\n/home/judge: /task: /work:\n0\n")
}

func TestAnInheritedDescriptorStaysOutside(t *testing.T) {
	fd, err := syscall.Open(readableFile(t, "key", "sk-secret"), syscall.O_RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(fd)
	prints(t, shell(t, Job{}, `ls /proc/$$/fd; :`), "0\n1\n2\n")
}

func TestNoCapabilitiesAndNoWayToGainThem(t *testing.T) {
	result := shell(t, Job{}, `grep -E '^(Cap(Prm|Eff|Bnd)|NoNewPrivs)' /proc/self/status | cut -f2 | xargs; id -u; unshare --user true || echo refused`)
	prints(t, result, "0000000000000000 0000000000000000 0000000000000000 1\n1000\nrefused\n")
}

func TestOnlyTheGatewayAnswers(t *testing.T) {
	var reached atomic.Int32
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reached.Add(1)
		_, _ = io.WriteString(w, "host")
	}))
	defer host.Close()
	gateway := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "gateway") })
	get := func(url string) string {
		address := strings.ReplaceAll(strings.TrimPrefix(url, "http://"), ":", "/")
		return `(exec 3<>/dev/tcp/` + address + ` && printf 'GET / HTTP/1.0\r\n\r\n' >&3 && tail -n1 <&3) || echo -n refused; echo;`
	}
	if out, _ := exec.Command("/bin/bash", "-c", get(host.URL)).Output(); string(out) != "host\n" {
		t.Fatalf("from outside, the listener said %q", out)
	}
	result := shell(t, Job{Gateway: gateway}, get(URL)+get(host.URL)+`tail -n+3 /proc/net/dev | grep -c lo:; tail -n+2 /proc/net/route`)
	prints(t, result, "gateway\nrefused\n1\n")
	if reached.Load() != 1 {
		t.Error("the sandbox reached the host's loopback")
	}
}

func TestEveryWritableFolderIsLimited(t *testing.T) {
	result := shell(t, Job{Limits: Limits{FolderBytes: 1 << 20}}, `
		for dir in $(cut -d' ' -f2 /proc/mounts | sort -u); do
			head -c 2000000 /dev/zero 2>/dev/null >$dir/fill
			[ -f $dir/fill ] && echo $dir $(stat -c %s $dir/fill)
		done`)
	prints(t, result, "/dev/shm 1048576\n/home/judge 1048576\n/tmp 1048576\n/work 1048576\n")
}

func TestProcessesAreLimited(t *testing.T) {
	// Unlike bash, sh gives up at once when it cannot fork.
	count := func(limit int) int {
		result := shell(t, Job{Limits: Limits{Processes: limit}}, `exec /bin/sh -c 'for i in $(seq 40); do sleep 60 & echo; done'`)
		return bytes.Count(result.Stdout, []byte("\n"))
	}
	if started := count(20); started == 0 || started >= 20 {
		t.Errorf("%d processes started under a limit of 20", started)
	}
	if started := count(100); started != 40 {
		t.Errorf("%d of 40 processes started under a limit of 100", started)
	}
}

func TestOutputIsCutAndMarked(t *testing.T) {
	result := shell(t, Job{}, "head -c "+strconv.Itoa(maxOutputBytes+5)+" /dev/zero")
	if got := string(result.Stdout[maxOutputBytes:]); got != "\n[5 more bytes were not kept]\n" {
		t.Errorf("the output ends %q", got)
	}
}

func TestOnlyASmallPlainFileIsAnAnswer(t *testing.T) {
	for script, want := range map[string]string{
		"ln -s " + readableFile(t, "v.json", "{}") + " v": "is a link",
		"mkfifo v":                     "not a plain file",
		"mkdir v":                      "not a plain file",
		"head -c 1048577 /dev/zero >v": "larger than",
	} {
		result := shell(t, Job{Answer: "v"}, script)
		if result.Answer != nil || result.AnswerErr == nil || !strings.Contains(result.AnswerErr.Error(), want) {
			t.Errorf("%s: answer %.20q, error %v, want %q", script, result.Answer, result.AnswerErr, want)
		}
	}
	if err := shell(t, Job{Answer: "v"}, ":").AnswerErr; !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no file gave %v", err)
	}
}

func TestAFileCannotBeLaidOutsideItsFolder(t *testing.T) {
	need.Program(t, "bwrap")
	_, err := Run(t.Context(), Job{Argv: []string{"/bin/true"}, Task: map[string][]byte{"../etc/x": nil}})
	if !errors.Is(err, ErrBadFile) {
		t.Errorf("got %v", err)
	}
}

// lingering starts a process that leaves its session and ignores signals, under a name to find it by.
func lingering(name string) string {
	return `trap '' TERM HUP; setsid bash -c 'exec -a ` + name + ` sleep 600' <&- >&- 2>&- & until grep -qa ^` + name + ` /proc/*/cmdline; do sleep 0.01; done; echo started;`
}

func running(name string) bool {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); bytes.HasPrefix(line, []byte(name)) {
			return true
		}
	}
	return false
}

func await(name string, want bool) bool {
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		if running(name) == want {
			return true
		}
	}
	return false
}

func TestNoProcessIsLeftBehind(t *testing.T) {
	need.Program(t, "bwrap")
	for ending, end := range map[string]func(t *testing.T, name string){
		"exit": func(t *testing.T, name string) { prints(t, shell(t, Job{}, lingering(name)), "started\n") },
		"timeout": func(t *testing.T, name string) {
			// On a loaded machine the limit may strike before the process has started.
			for limit := 200 * time.Millisecond; ; limit *= 2 {
				result := shell(t, Job{Limits: Limits{Time: limit}}, lingering(name)+"wait")
				if !result.TimedOut {
					t.Fatalf("no timeout: %+v", result)
				}
				if len(result.Stdout) > 0 {
					return
				}
			}
		},
		"cancel": func(t *testing.T, name string) {
			ctx, cancel := context.WithCancel(t.Context())
			go func() { await(name, true); cancel() }()
			if _, err := Run(ctx, Job{Argv: []string{"/bin/bash", "-c", lingering(name) + "wait"}}); !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v", err)
			}
		},
		"kill": func(t *testing.T, name string) {
			host := exec.Command(os.Args[0], "-test.run=^TestNoProcessIsLeftBehind$/^hosted$")
			host.Env = []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir(), "LINGER_AS=" + name}
			if err := host.Start(); err != nil {
				t.Fatal(err)
			}
			started := await(name, true)
			if err := host.Process.Kill(); err != nil || host.Wait() == nil || !started {
				t.Fatalf("started: %v, kill: %v", started, err)
			}
		},
	} {
		t.Run(ending, func(t *testing.T) {
			name := "linger" + rand.Text()
			end(t, name)
			if !await(name, false) {
				t.Error("a process outlived the sandbox")
			}
		})
	}
	if name := os.Getenv("LINGER_AS"); name != "" {
		t.Run("hosted", func(t *testing.T) { shell(t, Job{}, lingering(name)+"wait") })
	}
}

func TestNothingRunsWithoutBubblewrap(t *testing.T) {
	ran := filepath.Join(t.TempDir(), "ran")
	for script, want := range map[string]string{
		"": "apt install bubblewrap",
		"echo 'bwrap: No permissions to create new namespace' >&2; exit 1": "Allow unprivileged user namespaces",
		"echo 'bwrap: Unknown option --disable-userns' >&2; exit 1":        "0.8 or later",
	} {
		path := readableFile(t, "bwrap", "#!/bin/sh\n"+script)
		if script != "" {
			if err := os.Chmod(path, 0o755); err != nil {
				t.Fatal(err)
			}
		}
		t.Setenv("PATH", filepath.Dir(path))
		_, err := Run(t.Context(), Job{Argv: []string{"/bin/sh", "-c", ":>" + ran}})
		if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := os.Stat(ran); err == nil {
		t.Error("the program ran unconfined")
	}
}

// As root, this runs all the other tests again as an ordinary user.
func TestAsAnOrdinaryUser(t *testing.T) {
	need.Program(t, "bwrap")
	if os.Geteuid() != 0 {
		return
	}
	self, err := os.ReadFile(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	path := readableFile(t, "sandbox.test", string(self))
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(path, "-test.v")
	cmd.Dir, cmd.Env = "/", []string{"PATH=" + os.Getenv("PATH"), "OVERRULE_NO_SKIP=1"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 54321, Gid: 54321}}
	if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("PASS: TestProcessesAreLimited")) {
		t.Errorf("%v\n%s", err, out)
	}
}
