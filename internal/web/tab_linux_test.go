//go:build browser

package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience only ends a test that would hang.
const patience = 90 * time.Second

// tab is Chromium with one page.
type tab struct {
	testing.TB
	ctx context.Context
}

func newTab(t testing.TB) *tab {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal("chromium is not on the PATH; scripts/test-browser installs it")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.StartTimeout(patience), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser() })
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800)); err != nil {
		t.Fatal(err)
	}
	return &tab{t, ctx}
}

// in returns the same tab for a subtest.
func (b *tab) in(t testing.TB) *tab { return &tab{t, b.ctx} }

func perform[T any](b *tab, what string, action chromedp.Action[T]) T {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	got, err := chromedp.Run(ctx, action)
	if err != nil {
		shown, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText")) // only for the message
		b.Fatalf("%s: %v\nThe page shows:\n%s", what, err, shown)
	}
	return got
}

func evaluate[T any](b *tab, script string) T {
	b.Helper()
	return perform(b, script, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

func (b *tab) until(condition string) {
	b.Helper()
	evaluate[bool](b, `(async () => { while (!(`+condition+`)) await new Promise((go) => setTimeout(go, 20)); return true })()`)
}

func (b *tab) see(selector string) {
	b.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)", selector))
}

func (b *tab) read(selector, words string) {
	b.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q)", selector, words))
}

// settle waits until an act is done and the view is drawn again.
func (b *tab) settle() {
	b.Helper()
	b.see("body:not(.busy)")
}

func (b *tab) click(selector string) {
	b.Helper()
	b.see(selector)
	at := evaluate[[2]float64](b, fmt.Sprintf(`{ const e = document.querySelector(%q); e.scrollIntoView({ block: "center" });
		const box = e.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }`, selector))
	perform(b, "click "+selector, chromedp.MouseClickXY(at[0], at[1]))
}

func (b *tab) press(keys string) {
	b.Helper()
	perform(b, "press "+keys, chromedp.KeyEvent(keys))
}

func (b *tab) fill(selector, text string) {
	b.Helper()
	b.click(selector)
	b.press(text)
}

func (b *tab) visit(address, view string) {
	b.Helper()
	perform(b, "open the page", chromedp.Navigate(address))
	b.see("main[data-view=" + view + "] h1")
}

func (b *tab) show(view string) {
	b.Helper()
	b.click(`.side a[href="#` + view + `"]`)
	b.see("main[data-view=" + view + "] h1")
}

// logIn serves a home's page and opens a view of it.
func (b *tab) logIn(h *home, view string) *served {
	b.Helper()
	s := h.serve()
	b.visit(s.link, "overview")
	b.show(view)
	return s
}
