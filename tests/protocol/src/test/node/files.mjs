// A person who uploads a file through its page, and then opens the URL of a page that was downloaded.
// Usage: node files.mjs CHROMIUM UPLOAD_URL DOWNLOAD_URL
import { chromium } from "playwright-core";

const [executablePath, uploadUrl, downloadUrl] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const page = await browser.newPage();
  await page.goto(uploadUrl);
  await page.getByLabel("File").setInputFiles({ name: "<b>季报's.csv", mimeType: "text/csv", buffer: Buffer.from("a,b") });
  await page.getByRole("button", { name: "Upload" }).click();
  console.log(await page.getByText("has been uploaded").textContent());

  const saved = page.waitForEvent("download");
  await page.evaluate((url) => location.assign(url), downloadUrl);
  console.log(`saved ${(await saved).suggestedFilename()}, still at "${await page.title()}"`);
} finally {
  await browser.close();
}
