// node client.mjs fetch|http URL FILE...: posts the files, and prints the status and the body.
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { basename } from "node:path";

const [way, url, ...paths] = process.argv.slice(2);
const form = new FormData();
for (const path of paths) form.append("file", new Blob([readFileSync(path)]), basename(path));

function print(status, body) {
  process.stdout.write(Buffer.concat([Buffer.from(body), Buffer.from(String(status))]));
}

if (way === "fetch") {
  const reply = await fetch(url, { method: "POST", body: form });
  print(reply.status, await reply.arrayBuffer());
} else {
  const encoded = new Response(form);
  const headers = { "Content-Type": encoded.headers.get("Content-Type") };
  request(url, { method: "POST", headers }, async (reply) => {
    print(reply.statusCode, Buffer.concat(await reply.toArray()));
  }).end(Buffer.from(await encoded.arrayBuffer()));
}
