package main_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"
)

func medianOf(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// BenchmarkScan times whole processes over the folder that scripts/bench-scan names.
func BenchmarkScan(b *testing.B) {
	tree := os.Getenv("CIKADA_BENCH_SKILLS")
	if tree == "" {
		b.Skip("run scripts/bench-scan FOLDER")
	}
	timed := func(program string, args ...string) ([]byte, time.Duration, *os.ProcessState) {
		command, started := exec.Command(program, args...), time.Now()
		command.Env = []string{"HOME=" + b.TempDir(), "PATH=" + os.Getenv("PATH"), "LITELLM_LOCAL_MODEL_COST_MAP=True"}
		output, err := command.Output()
		if err != nil {
			b.Fatal(program, err)
		}
		return output, time.Since(started), command.ProcessState
	}
	var report struct {
		Targets []struct{ Path string }
		Summary struct{ Bytes float64 }
	}
	var walls, cpus, singles []time.Duration
	var peak int64
	for b.Loop() {
		output, wall, ended := timed(binary, "scan", tree, "--json", "--fail-on", "none")
		if err := json.Unmarshal(output, &report); err != nil {
			b.Fatal(err)
		}
		walls, cpus = append(walls, wall), append(cpus, ended.UserTime()+ended.SystemTime())
		peak = max(peak, ended.SysUsage().(*syscall.Rusage).Maxrss)
	}
	if runtime.GOOS == "linux" {
		peak <<= 10
	}
	for _, one := range report.Targets[:min(len(report.Targets), 200)] {
		_, wall, _ := timed(binary, "scan", one.Path, "--json", "--fail-on", "none")
		singles = append(singles, wall)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(report.Summary.Bytes/1e6, "MB")
	b.ReportMetric(medianOf(walls).Seconds(), "s")
	b.ReportMetric(report.Summary.Bytes/1e6/medianOf(cpus).Seconds(), "MB/core-s")
	b.ReportMetric(float64(peak)/1e6, "peak-MB")
	b.ReportMetric(medianOf(singles).Seconds()*1000, "one-skill-ms")
	b.ReportMetric(slices.Max(singles).Seconds()*1000, "slowest-skill-ms")
	if peer := os.Getenv("CIKADA_BENCH_PEER"); peer != "" {
		_, wall, _ := timed(peer, "scan-all", tree, "--recursive", "--format", "json")
		b.ReportMetric(wall.Seconds(), "cisco-s")
		b.ReportMetric(float64(wall)/float64(medianOf(walls)), "times-faster")
	}
}
