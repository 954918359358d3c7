// An authorization server, and a TLS proxy that serves a local port under /shop and nothing else.
// Usage: node issuer-and-proxy.ts CERTIFICATE KEY PORT
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import Provider from "oidc-provider";

const [certificate, key, port] = process.argv.slice(2);
const scopes = ["orders:read", "orders:write"];

async function listen() {
  const server = createServer({ cert: readFileSync(certificate), key: readFileSync(key) });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return [server, `https://127.0.0.1:${server.address().port}`];
}

const [issuer, issuerUrl] = await listen();
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const provider = new Provider(issuerUrl, {
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  scopes: ["openid", ...scopes],
  clients: [
    { client_id: "suite", redirect_uris: ["http://127.0.0.1/signed-in"], token_endpoint_auth_method: "none" },
  ],
  features: {
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_context, audience) => ({
        audience,
        scope: scopes.join(" "),
        accessTokenFormat: "jwt",
      }),
    },
  },
});
issuer.on("request", provider.callback());

const [proxy, proxyUrl] = await listen();
proxy.on("request", (incoming, outgoing) => {
  const { method, headers, url } = incoming;
  if (!url.startsWith("/shop/")) {
    outgoing.writeHead(404).end();
    return;
  }
  const path = url.slice("/shop".length);
  const onward = request({ host: "127.0.0.1", port, path, method, headers }, (reply) => {
    outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
    reply.pipe(outgoing);
  });
  onward.on("error", () => outgoing.destroy());
  outgoing.on("close", () => onward.destroy());
  incoming.pipe(onward);
});

console.log(`issuer ${issuerUrl}\nproxy ${proxyUrl}`);
