package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.render.Blocks;
import io.github.mcpgraft.internal.render.Secrets;
import java.io.File;
import java.io.IOException;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * One block of a result or a prompt. A tool, resource or prompt may return one, or a list. Its text
 * is scanned for secrets unless it is {@link #revealed()}, and nothing is cut. An older client gets
 * the nearest kind that it knows.
 */
public final class Content {

  /** As the protocol writes it, with bytes where it has Base64. */
  private final Map<String, Object> json;

  private final boolean revealed;

  private Content(Map<String, Object> json, boolean revealed) {
    this.json = json;
    this.revealed = revealed;
  }

  private Content(Object... keysAndValues) {
    this(required(keysAndValues), false);
  }

  /** Text. */
  public static Content text(String text) {
    return new Content("type", "text", "text", Blocks.wellFormed(text));
  }

  /** An image, such as {@code image/png}. */
  public static Content image(byte[] data, String mimeType) {
    return new Content("type", "image", "data", data, "mimeType", mimeType);
  }

  /** Sound, such as {@code audio/wav}. */
  public static Content audio(byte[] data, String mimeType) {
    return new Content("type", "audio", "data", data, "mimeType", mimeType);
  }

  /** A document of text, embedded whole. */
  public static Content resource(String uri, String mimeType, String text) {
    return new Content(
        "type",
        "resource",
        "resource",
        required("uri", uri, "mimeType", mimeType, "text", Blocks.wellFormed(text)));
  }

  /** A binary document, embedded whole. */
  public static Content resource(String uri, String mimeType, byte[] data) {
    return new Content(
        "type", "resource", "resource", required("uri", uri, "mimeType", mimeType, "blob", data));
  }

  /** A file, embedded whole, with the type that its name suggests. Its directory is not shown. */
  public static Content file(Path file) throws IOException {
    Blocks.checkSize(Files.size(file));
    String name = file.getFileName().toString();
    String encodedName = new File("/", name).toURI().toASCIIString().replaceAll(".*/", "");
    String guessed = URLConnection.guessContentTypeFromName(name);
    return resource(
        "file:///" + encodedName,
        guessed == null ? "application/octet-stream" : guessed,
        Files.readAllBytes(file));
  }

  /** Points to a resource that the client may read if it needs to. */
  public static Content link(String uri, String name) {
    return new Content("type", "resource_link", "uri", uri, "name", name);
  }

  /** This block, to be sent as it is, with no scan for secrets. */
  public Content revealed() {
    return new Content(json, true);
  }

  /** The block as it is sent. */
  Map<String, Object> toJson() {
    return revealed ? json : scrubbed(json);
  }

  private static Map<String, Object> scrubbed(Map<String, Object> json) {
    Map<String, Object> copy = new LinkedHashMap<>(json);
    if (!Blocks.isAppPage(json.get("mimeType"))) {
      copy.replaceAll(
          (key, value) -> value instanceof String ? Secrets.scrub((String) value) : value);
    }
    copy.computeIfPresent("resource", (key, inner) -> scrubbed(Json.asObject(inner)));
    return copy;
  }

  private static Map<String, Object> required(Object... keysAndValues) {
    for (int i = 0; i < keysAndValues.length; i += 2) {
      Object value = Objects.requireNonNull(keysAndValues[i + 1], (String) keysAndValues[i]);
      Blocks.checkSize(
          value instanceof byte[]
              ? ((byte[]) value).length
              : value instanceof String ? ((String) value).length() : 0);
    }
    return Json.object(keysAndValues);
  }
}
