//go:build browser

package web_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of each view: empty, after a day, and full")

// flaws lists what would fail a screen reader, weak eyes or a phone.
const flaws = `{
	const found = [];
	const name = (e) => e.outerHTML.slice(0, 120);
	const visible = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility() && !e.closest(".unseen"));
	if (document.documentElement.scrollWidth > document.documentElement.clientWidth) found.push("the page is wider than the screen");
	if (visible("main").length !== 1 || visible("h1").length !== 1) found.push("there is not one main and one h1");
	for (const e of visible("a, button, input, select")) {
		if (!(e.ariaLabel || e.labels?.[0]?.innerText || e.textContent).trim()) found.push("no name: " + name(e));
	}
	const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
	const luminance = (colour) => {
		paint.fillStyle = colour;
		paint.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((c) => (c < 11 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4));
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	// Each background is painted over those behind it.
	const ground = (e) => (e.parentElement && ground(e.parentElement), luminance(getComputedStyle(e).backgroundColor));
	for (const e of visible("body *").filter((e) => [...e.childNodes].some((node) => node.nodeValue?.trim()))) {
		const ratio = ground(e) / luminance(getComputedStyle(e).color);
		if (Math.max(ratio, 1 / ratio) < 4.5) found.push("weak contrast: " + name(e));
	}
	found;
}`

type look struct {
	name          string
	width, height int64
	scheme        string
}

func (b *tab) wear(l look) {
	perform(b, "set the screen", chromedp.EmulateViewport(l.width, l.height))
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: l.scheme}}}); err != nil {
		b.Fatal(err)
	}
}

func (b *tab) inspect(name string) {
	for _, flaw := range evaluate[[]string](b, flaws) {
		b.Errorf("%s: %s", name, flaw)
	}
	if *screenshots != "" {
		if err := os.WriteFile(filepath.Join(*screenshots, name+".png"), perform(b, "take a picture", chromedp.CaptureScreenshot()), 0o600); err != nil {
			b.Fatal(err)
		}
	}
}

func TestBrowserShowsEachViewLegibly(t *testing.T) {
	b := newTab(t)
	homes := map[string]*home{"day": busyHome(t, map[string]string{})}
	if *screenshots != "" {
		homes["empty"], homes["full"] = newHome(t, nil), fullHome(t)
	}
	for size, h := range homes {
		b.logIn(h, "overview")
		for _, l := range []look{{"desktop", 1280, 800, "light"}, {"phone", 375, 812, map[bool]string{true: "dark", false: "light"}[size == "day"]}} {
			b.wear(l)
			for _, view := range views {
				b.show(view)
				if row := map[string]string{"timeline": ".change > button", "skills": "main .line"}[view]; row != "" && size == "day" && l.name == "desktop" {
					b.click(row)
					b.see(".detail")
				}
				b.inspect(size + "-" + l.name + "-" + view)
			}
			if size == "day" {
				b.inspectActs(size + "-" + l.name + "-")
			}
		}
	}
}

// inspectActs looks at what shows only on the way to an act.
func (b *tab) inspectActs(prefix string) {
	inDialog := func(name, opener string) {
		b.click(opener)
		b.see("dialog[open]")
		b.inspect(prefix + name)
		b.click("dialog footer button")
		b.settle()
	}
	b.show("inbox")
	b.click(".hold:last-child .line")
	b.see(".open .diff")
	b.click("#select-all")
	b.inspect(prefix + "selection")
	inDialog("batch", ".toolbar [data-verdict=approve]")
	b.click("#select-all")
	b.click(".hold .line")
	b.see(".open .trace")
	b.show("files")
	inDialog("forget", ".entry:last-child button")
	b.show("grants")
	inDialog("dialog", "#add-grant")
}
