package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const longWalk = `
ruleset = "faranthal"
party = [{ name = "Ilse", speed = 30, survival = 13, survival_rank = "expert" }]
routes.north = [{ biome = "forest", length = "1500 mi" }]
`

type pipeLine struct {
	Type, Name, Outcome string
	ID                  int
	State               map[string]any
}

// pressEnter plays until the program stops. Once it has given the answers, it kills the program after a delay.
// It gives the first and the last question that it saw, and the ending if it saw one.
func pressEnter(t *testing.T, campaign string, answers int, delay time.Duration) (first, last, end pipeLine) {
	run := exec.Command("travel", "run", campaign, "--json", "--seed", "5")
	in, _ := run.StdinPipe()
	out, _ := run.StdoutPipe()
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	kill := func() { time.AfterFunc(delay, func() { _ = run.Process.Kill() }) }
	if answers == 0 {
		kill()
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		var line pipeLine
		if json.Unmarshal(lines.Bytes(), &line) != nil {
			break // cut short by the kill
		}
		if line.Type == "end" || line.Name == "next_journey" {
			end = line
			in.Close()
		} else if line.Type == "question" {
			if last = line; first.ID == 0 {
				first = line
			}
			_, _ = io.WriteString(in, "\n") // the program may be dead already
			if answers--; answers == 0 {
				kill()
			}
		}
	}
	if err := run.Wait(); err != nil && run.ProcessState.Exited() {
		t.Fatalf("the program failed by itself: %v", err)
	}
	return first, last, end
}

func TestKilledAtRandomMomentsNothingAcknowledgedIsLost(t *testing.T) {
	const kills = 200
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	calm, killed := filepath.Join(folder, "calm.toml"), filepath.Join(folder, "killed.toml")
	for _, path := range []string{calm, killed} {
		if err := os.WriteFile(path, []byte(longWalk), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	_, _, want := pressEnter(t, calm, -1, 0)

	acknowledged := 0 // a question acknowledges every answer before it
	for i := range kills {
		answers := random.IntN(3)
		delay := time.Duration(random.IntN([]int{15_000, 800, 800}[answers])) * time.Microsecond
		first, last, _ := pressEnter(t, killed, answers, delay)
		if first.ID != 0 && first.ID < acknowledged {
			t.Fatalf("after kill %d play went on at question %d, but had reached %d", i, first.ID, acknowledged)
		}
		acknowledged = max(acknowledged, last.ID)
	}
	_, _, got := pressEnter(t, killed, -1, 0)
	if diff := cmp.Diff(want.State, got.State); diff != "" || want.Outcome != "arrived" || acknowledged == 0 {
		t.Errorf("ended %s after %d answers under fire (-calm +killed):\n%s", want.Outcome, acknowledged, diff)
	}
	story := func(path string) string { return fmt.Sprint(exec.Command("travel", "log", path).Output()) }
	if story(calm) != story(killed) {
		t.Error("the two stories differ")
	}
}
