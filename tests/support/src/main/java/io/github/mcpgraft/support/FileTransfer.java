package io.github.mcpgraft.support;

import com.grack.nanojson.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Random;

/** Uploads and downloads, as a client makes them. */
public final class FileTransfer {
  private FileTransfer() {}

  /** So many bytes that are no text, the same on every run. */
  public static byte[] noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  /** The id and the URL of a new upload. */
  public static JsonObject createUpload(Http caller) {
    return Rpc.parse(caller.call("create_upload", "{}").text());
  }

  /** Uploads a file, and gives its id. The name must be fit for a URL. */
  public static String upload(Http caller, String name, byte[] bytes) {
    JsonObject upload = createUpload(caller);
    HttpReply reply = put(upload.getString("url") + name, bytes);
    if (reply.status() != 201) {
      throw new AssertionError(reply.toString());
    }
    return upload.getString("id");
  }

  /** Sends bytes with PUT, with no key and no type. */
  public static HttpReply put(String url, byte[] bytes) {
    return Http.to(url).header("Content-Type", null).send("PUT", bytes);
  }

  /** The link among the blocks of a tool's result, or of the reply that holds one. */
  public static JsonObject link(JsonObject message) {
    return message.getObject("result", message).getArray("content").stream()
        .map(JsonObject.class::cast)
        .filter(block -> block.getString("type").equals("resource_link"))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no link in " + message));
  }

  /** Where a person gets a link's file. */
  public static String urlOf(JsonObject link) {
    return link.getObject("_meta").getString("io.github.mcpgraft/url");
  }

  /** A link's file, fetched with no key. */
  public static byte[] download(JsonObject link) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Unchecked.run(() -> copy(URI.create(urlOf(link)).toURL().openStream(), bytes));
    return bytes.toByteArray();
  }

  /** Copies all of a stream, and closes it. */
  public static void copy(InputStream from, OutputStream to) {
    Unchecked.run(
        () -> {
          try (InputStream in = from) {
            byte[] chunk = new byte[1 << 16];
            for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
              to.write(chunk, 0, count);
            }
          }
        });
  }

  /** The reply to {@code resources/read}. */
  public static JsonObject read(Http caller, String uri) {
    return caller.post(Rpc.request(1, "resources/read", "{\"uri\":\"" + uri + "\"}")).json();
  }
}
