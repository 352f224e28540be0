package chances

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"travel/cmd/travel/internal/console"
)

// watcher is a terminal at which somebody presses Ctrl-C on seeing progress.
type watcher struct {
	bytes.Buffer
	interrupt func()
}

func (w *watcher) Write(p []byte) (int, error) {
	w.interrupt()
	return w.Buffer.Write(p)
}

func TestCtrlCShowsTheResultSoFar(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	out, terminal := &bytes.Buffer{}, &watcher{interrupt: interrupt}
	c, root := console.New(strings.NewReader(""), out, terminal), &cobra.Command{}
	c.Err.Terminal = true
	root.AddCommand(Commands(c)...)
	root.SetContext(ctx)
	if status := c.Execute(root, []string{"simulate", "darkmaster", "--runs", "1000000000"}); status != 0 {
		t.Errorf("exit status %d", status)
	}
	if !regexp.MustCompile(`^\r  [\d,]+ of 1,000,000,000 journeys(?s:.*)\r +\r$`).Match(terminal.Bytes()) {
		t.Errorf("progress is not shown and then cleared: %q", terminal)
	}
	if !regexp.MustCompile(`Stopped after [\d,]+ of 1,000,000,000 journeys(?s:.*)Arrived +100%`).Match(out.Bytes()) {
		t.Errorf("got %s", out)
	}
}
