// Calls a tool with the official client, which knows only the URL and signs in as often as it is told to.
// Usage: node sign-in.ts URL USER TOOL ARGUMENTS [FURTHER_SCOPE]
import { Client, SSEClientTransport, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const [url, user, tool, toolArguments, furtherScope] = process.argv.slice(2);
const redirectUrl = "http://127.0.0.1/signed-in";
const saved = { client: { client_id: "suite" } };
const signIns = [];

// Plays the user's browser through the login and consent pages, up to the redirect.
async function browse(address) {
  const cookies = new Map();
  let body;
  while (!address.href.startsWith(redirectUrl)) {
    const headers = { cookie: [...cookies].map((pair) => pair.join("=")).join("; ") };
    const page = await fetch(address, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
    page.headers.getSetCookie().forEach((cookie) => cookies.set(...cookie.split(";")[0].split("=")));
    const [location, text] = [page.headers.get("location"), await page.text()];
    const prompt = text.match(/name="prompt" value="(\w+)"/)?.[1];
    if (!location && !prompt) {
      throw new Error(`${address} answered ${page.status}: ${text}`);
    }
    body = location ? undefined : new URLSearchParams({ prompt, login: user, password: "any" });
    address = new URL(location ?? address, address);
  }
  return address.searchParams;
}

const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl] },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  discoveryState: () => saved.discovery,
  saveDiscoveryState: (state) => void (saved.discovery = state),
  async redirectToAuthorization(address) {
    signIns.push(address.searchParams.get("scope"));
    if (furtherScope) {
      address.searchParams.set("scope", `${signIns.at(-1)} ${furtherScope}`);
    }
    saved.redirect = await browse(address);
  },
};

for (let result; !result; ) {
  const client = new Client({ name: "suite", version: "1" });
  const Transport = url.endsWith("/sse") ? SSEClientTransport : StreamableHTTPClientTransport;
  const transport = new Transport(new URL(url), { authProvider });
  try {
    await client.connect(transport);
    result = await client.callTool({ name: tool, arguments: JSON.parse(toolArguments) });
    console.log(JSON.stringify({ result, signIns, token: saved.tokens.access_token, idToken: saved.tokens.id_token }));
  } catch (error) {
    if (!(error instanceof UnauthorizedError) || signIns.length > 2) {
      throw error;
    }
    await transport.finishAuth(saved.redirect);
  } finally {
    await client.close();
  }
}
