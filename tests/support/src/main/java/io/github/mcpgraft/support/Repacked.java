package io.github.mcpgraft.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** A jar or WAR put together from others. Nothing is compressed, as Boot needs of its libraries. */
public final class Repacked {
  private final Map<String, byte[]> files = new LinkedHashMap<>();

  /** One of the examples as its team had it before MCP: no entry class, no jar and no property. */
  public static Path withoutMcp(String example, Path target) {
    Repacked archive = new Repacked().addAllOf(Outside.file("examples-java8/" + example));
    archive.files.keySet().removeIf(path -> path.matches(".*/(McpEntry|mcp-graft)[^/]*"));
    archive.files.replaceAll(
        (path, bytes) ->
            path.endsWith("application.properties")
                ? new String(bytes, UTF_8).replaceAll("(?m)^mcp\\..*", "").getBytes(UTF_8)
                : bytes);
    return archive.writeTo(target);
  }

  /** The flag that serves this file. */
  public static String agentFlag(Path toolFile) {
    return "-javaagent:" + Outside.jar() + "=" + toolFile;
  }

  public Repacked add(String path, byte[] bytes) {
    for (int end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1)) {
      files.putIfAbsent(path.substring(0, end + 1), new byte[0]);
    }
    files.put(path, bytes);
    return this;
  }

  public Repacked addAllOf(Path archive) {
    Unchecked.run(
        () -> {
          try (ZipFile zip = new ZipFile(archive.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
              // In small parts, since -Xcheck:jni copies the whole array for each step of
              // inflating.
              ByteArrayOutputStream bytes = new ByteArrayOutputStream();
              InputStream in = zip.getInputStream(entry);
              byte[] part = new byte[8192];
              for (int count; (count = in.read(part)) >= 0; ) {
                bytes.write(part, 0, count);
              }
              add(entry.getName(), bytes.toByteArray());
            }
          }
        });
    return this;
  }

  public Path writeTo(Path target) {
    Unchecked.run(
        () -> {
          try (ZipOutputStream zip =
              new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
            zip.setMethod(ZipOutputStream.STORED);
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
              CRC32 sum = new CRC32();
              sum.update(file.getValue());
              ZipEntry entry = new ZipEntry(file.getKey());
              entry.setSize(file.getValue().length);
              entry.setCrc(sum.getValue());
              zip.putNextEntry(entry);
              zip.write(file.getValue());
            }
          }
        });
    return target;
  }
}
