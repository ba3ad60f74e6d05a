package sandbox

import (
	"fmt"
	"os/exec"
	"strings"
)

func notLinux(system string) error {
	return fmt.Errorf("%w: bubblewrap runs only on Linux, and this is %s. "+
		"Use a Linux machine, a virtual machine or WSL 2", ErrUnavailable, system)
}

// findBubblewrap returns the path of bwrap, or says how to get it.
func findBubblewrap(system string) (string, error) {
	if system != "linux" {
		return "", notLinux(system)
	}
	path, err := exec.LookPath("bwrap")
	if err != nil {
		return "", fmt.Errorf("%w: bwrap is not on PATH. "+
			"Install bubblewrap 0.8 or later (apt install bubblewrap, dnf install bubblewrap)",
			ErrUnavailable)
	}
	return path, nil
}

// notStarted explains a sandbox whose forwarder never reported, from what bubblewrap said.
func notStarted(said string) error {
	said = strings.Join(strings.Fields(said), " ")
	remedy := "Allow unprivileged user namespaces: " +
		"set the sysctl user.max_user_namespaces above 0; " +
		"on Ubuntu 24.04 and later load an AppArmor profile that allows them for bwrap; " +
		"in a container, relax its seccomp, AppArmor and masked-path options"
	switch {
	case strings.Contains(said, "Unknown option"):
		remedy = "Install bubblewrap 0.8 or later"
	case strings.Contains(said, "source path"), strings.Contains(said, "execvp"):
		remedy = "Make that path readable by every user: root starts the sandbox as the user nobody"
	}
	return fmt.Errorf("%w: bubblewrap did not start (%s). %s", ErrUnavailable, said, remedy)
}
