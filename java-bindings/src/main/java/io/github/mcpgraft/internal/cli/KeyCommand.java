package io.github.mcpgraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bridge.NativeDocuments;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Edits a key file. A server that reads it follows within a second. */
@Command(name = "key", description = "Adds, lists and revokes the keys in a key file.")
final class KeyCommand {
  private static final long MAX_BYTES = 64 << 20;

  static final class KeyFile {
    @Option(
        names = {"-f", "--file"},
        defaultValue = "mcp-keys.json",
        paramLabel = "FILE",
        description = "The key file; ${DEFAULT-VALUE} unless set.")
    private Path path;
  }

  static final class Users {
    @Parameters(paramLabel = "NAME", description = "A user's name in the application.")
    private List<String> names = new ArrayList<>();

    @Option(
        names = "--from",
        paramLabel = "LIST",
        description = "A file with a name at the start of each line.")
    private Path list;

    Map<String, Object> edit(String action) throws IOException {
      String listed = list == null ? null : Base64.getEncoder().encodeToString(read(list));
      return Json.object("action", action, "names", names, "list", listed);
    }
  }

  @Command(name = "add", description = "Makes a key for each user, and prints it this once.")
  void add(
      @Mixin KeyFile file,
      @Mixin Users users,
      @Option(
              names = "--scopes",
              split = ",",
              paramLabel = "SCOPE",
              description = "What the keys may do.")
          List<String> scopes,
      @Option(names = "--expires", paramLabel = "DATE", description = "Such as 2030-01-31.")
          String expires,
      @Option(names = "--note", paramLabel = "TEXT", description = "Kept beside each key.")
          String note)
      throws IOException {
    Map<String, Object> edit = users.edit("add");
    edit.putAll(Json.object("scopes", scopes, "expires", expires, "note", note));
    List<Map<String, Object>> added = change(file.path, edit);
    // One key alone suits KEY=$(... key add alice).
    print(
        added,
        added.size() == 1 && users.list == null
            ? new String[] {"key"}
            : new String[] {"name", "key"});
    System.err.println(
        "Added "
            + count(added)
            + " to "
            + file.path
            + ", which holds only hashes. No key can be shown again.");
  }

  @Command(name = "list", description = "Prints each key's user, id, scopes, end and note.")
  void list(@Mixin KeyFile file) throws IOException {
    System.out.println("name\tid\tscopes\texpires\tnote");
    print(
        Json.asList(process(Json.object("action", "list"), read(file.path)).get("keys")),
        "name",
        "id",
        "scopes",
        "expires",
        "note");
  }

  @Command(
      name = "revoke",
      description = "Removes all keys of each user, or none if one has no key.")
  void revoke(
      @Mixin KeyFile file,
      @Mixin Users users,
      @Option(
              names = "--id",
              paramLabel = "ID",
              description = "Only the key that list shows with this id.")
          String id)
      throws IOException {
    read(file.path);
    Map<String, Object> edit = users.edit("revoke");
    edit.put("id", id);
    System.err.println("Revoked " + count(change(file.path, edit)) + " in " + file.path + ".");
  }

  private static byte[] read(Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw new IOException(file + " is larger than 64 MiB.");
    }
    return Files.readAllBytes(file);
  }

  /**
   * In place and under a lock, so that the file keeps its owner and its mounts, and loses no edit.
   */
  private static List<Map<String, Object>> change(Path path, Map<String, Object> edit)
      throws IOException {
    if (!Files.exists(path)) {
      // A refusal must not leave an empty file.
      process(edit, new byte[0]);
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rwd")) {
      file.getChannel().lock();
      byte[] before = new byte[(int) Math.min(file.length(), MAX_BYTES)];
      file.readFully(before);
      Map<String, Object> result = process(edit, before);
      byte[] after = ((String) result.get("file")).getBytes(UTF_8);
      // Blanks cover the old end, so that the file is valid before it is cut, too.
      byte[] padded = Arrays.copyOf(after, Math.max(after.length, before.length));
      Arrays.fill(padded, after.length, padded.length, (byte) ' ');
      file.seek(0);
      file.write(padded);
      file.setLength(after.length);
      return Json.asList(result.get("keys"));
    }
  }

  private static Map<String, Object> process(Map<String, Object> edit, byte[] file)
      throws IOException {
    try {
      return NativeDocuments.process("editKeyFile", edit, file);
    } catch (IllegalArgumentException | IllegalStateException refusal) {
      throw new IOException(refusal.getMessage(), refusal);
    }
  }

  private static String count(List<?> keys) {
    return keys.size() + (keys.size() == 1 ? " key" : " keys");
  }

  /** In UTF-8, since a name that the locale cannot show would lose its key. */
  private static void print(List<Map<String, Object>> keys, String... columns) throws IOException {
    StringBuilder table = new StringBuilder();
    for (Map<String, Object> key : keys) {
      table.append(
          Stream.of(columns).map(column -> cell(key.get(column))).collect(joining("\t", "", "\n")));
    }
    System.out.write(table.toString().getBytes(UTF_8));
    System.out.flush();
  }

  private static String cell(Object value) {
    String text =
        value instanceof List
            ? String.join(",", Json.<String>asList(value))
            : Objects.toString(value, "");
    return text.replaceAll("\\p{Cntrl}", " ");
  }
}
