import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { offerFeed } from "../../src/feed/server.ts";
import { run } from "../support/sandbox.js";
import { eventually, LIGHT_BROWSER, needs } from "../support/system.js";
import { near, readVideo, studio } from "./support.js";

const MARK = "ff2d55";
const [GREEN, BLUE] = ["00c000", "0000ff"];

async function jpegOf(colour, width, height) {
  const args = `-v error -f lavfi -i color=0x${colour}:${width}x${height} -frames:v 1 -f mjpeg -`.split(" ");
  return (await run("ffmpeg", args, { encoding: "base64" })).stdout;
}

/** A session whose feed this test offers itself. */
async function withFeed(t) {
  const box = studio(t);
  await box.ok("start", "--until", "up", "page", "printf $TERSETERM_SESSION >marker; echo up; cat");
  const env = { ...box.env, TERSETERM_SESSION: readFileSync(box.path("marker"), "utf8") };
  const feed = await offerFeed(env, { watched() {}, input() {} });
  box.onEnd(() => feed.close());
  const show = (jpeg, width, height, time = Date.now()) =>
    feed.publish({ type: "frame", time, jpeg, width, height, url: "", title: "" });
  const click = (x, y) => feed.publish({ type: "click", time: Date.now(), x, y, by: "model" });
  return { ...box, feed, show, click };
}

function assertClickThenBlue(frames, x, y, elsewhere) {
  const marked = frames.find(({ at }) => near(at(x, y), MARK, 40));
  assert.ok(marked, "the click is marked");
  assert.ok(near(marked.at(...elsewhere), GREEN), "on the page that was clicked");
  assert.ok(near(frames.at(-1).at(x, y), BLUE), "and the mark goes away");
}

for (const format of ["gif", "webm", "mp4"]) {
  test(
    `a feed becomes ${format}, with each click marked on what was clicked`,
    needs("ffmpeg", "ffprobe"),
    async (t) => {
      const box = await withFeed(t);
      // The first has twice the pixels, as on a dense display; the second is a larger page.
      const [green, blue] = await Promise.all([jpegOf(GREEN, 400, 200), jpegOf(BLUE, 240, 120)]);
      const started = await box.cli(["record", "page", `a.${format}`], format === "gif" ? { env: { PATH: "" } } : {});
      assert.match(started.stdout, /^recording the page of page to /);
      const before = Date.now() - 1;
      box.click(150, 40);
      box.show(green, 200, 100, before);
      box.show(blue, 240, 120);
      await box.holds("a.frames", "240x120");
      assert.match(await box.ok("record", "page", "--stop"), /^wrote /);
      const frames = format === "gif" ? box.gif("a.gif") : (await readVideo(box.path(`a.${format}`))).frames;
      assert.deepEqual([frames[0].width, frames[0].height], [240, 120]);
      assertClickThenBlue(frames, 150, 40, [20, 80]);
      assert.ok(!existsSync(box.path("a.frames")));
    },
  );
}

test("with no file a page gets a video, which is finished when the feed closes", needs("ffmpeg"), async (t) => {
  const box = await withFeed(t);
  assert.match((await box.cli(["record", "page"], { env: { PATH: "" } })).stdout, /page\.gif;/);
  assert.match(await box.refused(["record", "page", "--stop"]), /before any picture came/);
  assert.match(await box.ok("record", "page", "text.cast"), /^recording page to/);
  await box.ok("record", "page", "--stop");
  assert.match(box.cast("text.cast").output, /^up/);
  assert.match(await box.ok("record", "page"), /page\.webm;/);
  box.show(await jpegOf(BLUE, 64, 64), 64, 64);
  await box.holds("page.frames", "64x64");
  box.feed.close();
  await eventually("the video is there", () => existsSync(box.path("page.webm")));
});

test("when rendering fails the pictures are kept, and export takes them", needs("ffmpeg"), async (t) => {
  const box = await withFeed(t);
  box.write("bin/ffmpeg", "#!/bin/sh\nexit 3\n", 0o755);
  await box.cli(["record", "page", "a.mp4"], { env: { PATH: box.path("bin") } });
  box.show(await jpegOf(BLUE, 64, 64), 64, 64);
  await box.holds("a.frames", "64x64");
  assert.match(await box.refused(["record", "page", "--stop"]), /ffmpeg failed.*kept as ".*a\.frames"/);
  await box.ok("export", "a.frames", "a.png");
  assert.ok(near(box.png("a.png").at(30, 30), BLUE));
});

test(
  "a real browser's video shows where the model clicked, and ends with the session",
  needs("chromium", "ffmpeg"),
  async (t) => {
    const box = studio(t, LIGHT_BROWSER);
    const page = `<body style="margin:0;background:#${GREEN}"><button onclick="document.body.style.background='#${BLUE}';this.remove()"
    style="position:absolute;left:200px;top:100px;width:100px;height:60px">Go</button>`;
    const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(page));
    await once(server.listen(0, "127.0.0.1"), "listening");
    box.onEnd(() => server.close().closeAllConnections());
    const browse = `terseterm browse --headless http://127.0.0.1:${server.address().port}/`;
    await box.ok("start", "--until", "button", "--timeout", "90", "b", browse);
    assert.match(await box.ok("record", "b", "a.gif"), /^recording the page of b/);
    const lines = () => readFileSync(box.path("a.frames"), "utf8");
    await box.holds("a.frames", '"p"');
    await box.ok("stdin", "--timeout", "60", "b", "click button", "::Enter");
    // The pointer alone changes the picture too, by lighting the button up.
    await eventually("a picture of the blue page", async () => {
      const jpeg = lines()
        .match(/\/9j\/[\w+/=]+(?=")/g)
        .at(-1);
      const args = "-v error -f mjpeg -i - -vf crop=2:2:20:300 -f rawvideo -pix_fmt rgb24 -".split(" ");
      const { stdout } = await run("ffmpeg", args, { input: Buffer.from(jpeg, "base64"), encoding: "hex" });
      return lines().includes('"c"') && near(stdout.slice(0, 6), BLUE);
    });
    await box.ok("stop", "b");
    assert.match(await box.ok("record", "b", "--stop"), /^wrote /);
    assertClickThenBlue(box.gif("a.gif"), 250, 130, [20, 300]);
  },
);
