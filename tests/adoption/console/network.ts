// An issuer of OAuth tokens, and a proxy that adds a prefix and can lose a reply. Both are on loopback.
import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer, request, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function startIssuer() {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const url: string = await listen((incoming, outgoing) => {
    const keys = { keys: [{ ...publicKey.export({ format: "jwk" }), kid: "1" }] };
    outgoing.end(JSON.stringify(incoming.url === "/keys" ? keys : { issuer: url, jwks_uri: `${url}/keys` }));
  });
  function token(sub: string, aud: string, scope: string): string {
    const claims = { iss: url, sub, aud, scope, exp: Math.floor(Date.now() / 1000) + 3600 };
    const parts = [{ alg: "EdDSA", typ: "at+jwt", kid: "1" }, claims];
    const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    return `${signed}.${sign(null, Buffer.from(signed), privateKey).toString("base64url")}`;
  }
  return { url, token };
}

/** How the replies of the tool "book" are lost: each connection is cut, only the next one, or the proxy gives up. */
export type Loss = "cut" | "cut once" | "gateway timeout";

export class Proxy {
  url = "";
  upstream = "";
  loss: Loss | undefined;

  async start(): Promise<this> {
    const origin = await listen((incoming, outgoing) => {
      const { method, headers, url = "" } = incoming;
      if (!url.startsWith("/gateway/")) return outgoing.writeHead(404).end();
      const onward = request(this.upstream + url.slice("/gateway".length), { method, headers }, (reply) => {
        const loss = headers["mcp-name"] === "book" && this.loss;
        if (!loss) return reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
        if (loss === "cut once") this.loss = undefined;
        reply
          .resume()
          .on("end", () =>
            loss === "gateway timeout" ? outgoing.writeHead(504).end("<h1>Timed out</h1>") : outgoing.destroy(),
          );
      });
      onward.on("error", () => outgoing.destroy());
      outgoing.on("close", () => onward.destroy());
      incoming.pipe(onward);
    });
    this.url = `${origin}/gateway`;
    return this;
  }
}
