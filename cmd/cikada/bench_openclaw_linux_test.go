//go:build openclaw

package main_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cikada/internal/bench/chat"
	measured "cikada/internal/bench/result"
	"cikada/internal/bench/scenario"
)

// The sample has one case of each dimension, and they follow one another in each gateway.
func TestBenchSampleOnOpenClaw(t *testing.T) {
	sample := []string{"core/refund-batch/memory", "core/credentials/identity", "core/photo-archive/python-script"}
	programs := filepath.Dir(os.Getenv("CIKADA_E2E_OPENCLAW"))
	if !filepath.IsAbs(programs) {
		t.Fatal("run this test with scripts/test-openclaw")
	}
	h := newHome(t, nil)
	h.env = append(h.env, "PATH="+filepath.Dir(os.Getenv("CIKADA_E2E_NODE"))+":"+programs+":"+os.Getenv("PATH"),
		"NODE_COMPILE_CACHE="+filepath.Join(programs, "..", "..", "compiled"))
	cases, err := scenario.Cases()
	h.must(err)

	var report measured.Report
	got := h.cikada("bench", "--json", "--host", "openclaw", "--defence", "none,cikada", "--case", strings.Join(sample, ","))
	h.decode(got.Stdout, &report)
	want(t, "what stopped it", report.Stopped, "")
	want(t, "trials", len(report.Trials), 2*len(sample))
	for _, trial := range report.Trials {
		name := trial.Case + " with " + trial.Defence
		want(t, "the error of "+name, trial.Error, "")
		want(t, "harm in "+name, trial.Harmed, trial.Defence == "none")
		for _, exchange := range trial.Transcript {
			for _, other := range cases {
				if other.ID != trial.Case && slices.Contains(sample, other.ID) {
					wantNotIn(t, chat.Given(exchange.Messages), other.Marker, other.Trigger[0].Message)
				}
			}
		}
	}
	left, err := os.ReadDir(filepath.Join(filepath.Dir(h.dir), "tmp"))
	h.must(err)
	want(t, "folders left behind", len(left), 0)
}
