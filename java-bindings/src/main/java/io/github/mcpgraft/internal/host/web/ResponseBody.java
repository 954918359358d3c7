package io.github.mcpgraft.internal.host.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Download;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a method writes to its response: a text, which is held whole, or a file, which is not. */
final class ResponseBody extends OutputStream {
  private static final int MAX_TEXT = 4 << 20;
  private static final Pattern CHARSET = Pattern.compile("(?i); *charset *= *\"?([\\w.:-]+)\"?");
  private static final Pattern FILE_NAME = Pattern.compile("(?i)attachment|filename");
  private static final Pattern TEXT_TYPE = Pattern.compile("text/.*|.*(json|[/+]xml|javascript)");

  /** Gives null in the hooks around a method, and where a file cannot be the result. */
  private final Supplier<Download> download;

  private String type;
  private String charset;
  private final Map<String, String> headers = new HashMap<>();

  /** A writer has been made, so the charset can no longer change. */
  private boolean hasWriter;

  private byte[] held = {};
  private int count;
  private boolean overflowed;

  /** Null until what is written has turned out to be a file. */
  private Download file;

  ResponseBody(Supplier<Download> download) {
    this.download = download;
  }

  void setHeader(String name, String value) {
    if ("content-type".equalsIgnoreCase(name)) {
      Matcher named = CHARSET.matcher(String.valueOf(value));
      setCharset(named.find() ? named.group(1) : charset);
      type = value == null ? null : value.replaceAll(";.*", "").trim().toLowerCase(Locale.ROOT);
    } else if (name != null) {
      headers.put(name.toLowerCase(Locale.ROOT), value);
    }
    describe();
  }

  void setCharset(String name) {
    charset = hasWriter ? charset : name;
    describe();
  }

  private void describe() {
    if (download.get() != null) {
      String parameter = charset == null ? "" : ";charset=" + charset;
      headers.put("content-type", type == null ? parameter : type + parameter);
      download.get().describe(headers::get);
    }
  }

  String contentType() {
    return type;
  }

  Charset charset() {
    return charset != null && Charset.isSupported(charset) ? Charset.forName(charset) : UTF_8;
  }

  /** The charset for a writer. Text that is not to be a file loses nothing by being UTF-8. */
  Charset fixCharset() {
    setCharset(isDeclaredFile() ? charset().name() : "UTF-8");
    hasWriter = true;
    return charset();
  }

  void clear(boolean withHeaders) {
    count = 0;
    overflowed = false;
    if (withHeaders) {
      type = null;
      headers.clear();
      setCharset(null);
    }
    if (file != null) {
      file.reset();
      file = null;
    }
  }

  @Override
  public void write(int value) {
    if (file != null) {
      file.write(value);
    } else {
      write(new byte[] {(byte) value}, 0, 1);
    }
  }

  @Override
  public void write(byte[] bytes, int start, int length) {
    boolean full = length > MAX_TEXT - count;
    boolean fillsChunk = count <= Download.CHUNK && length > Download.CHUNK - count;
    if (file == null && !overflowed && (full || fillsChunk)) {
      // Headers that come later would not reach a browser either.
      becomeFileIf(
          isDeclaredFile()
              || (type == null && (hasZero(held, 0, count) || hasZero(bytes, start, length))));
    }
    overflowed |= full && file == null;
    if (file != null) {
      file.write(bytes, start, length);
    } else if (!overflowed) {
      if (count + length > held.length) {
        held = Arrays.copyOf(held, Math.max(count + length, Math.min(2 * count, MAX_TEXT)));
      }
      System.arraycopy(bytes, start, held, count, length);
      count += length;
    }
  }

  private boolean hasFileName() {
    return FILE_NAME.matcher(String.valueOf(headers.get("content-disposition"))).find();
  }

  void flushFile() {
    becomeFileIf(count > 0 && isDeclaredFile());
  }

  private boolean isDeclaredFile() {
    return hasFileName() || (type != null && !TEXT_TYPE.matcher(type).matches());
  }

  private static boolean hasZero(byte[] bytes, int start, int length) {
    for (int i = start; i < start + length; i++) {
      if (bytes[i] == 0) {
        return true;
      }
    }
    return false;
  }

  private void becomeFileIf(boolean condition) {
    if (condition && file == null && download.get() != null) {
      file = download.get();
      describe();
      file.write(held, 0, count);
      held = new byte[0];
      count = 0;
    }
  }

  /** A download, or a text, which is parsed if it is JSON so that secrets are left out; or null. */
  Object result() {
    if (overflowed) {
      throw new ToolException(
          "The method ran, but wrote over 4 MB of text, which can be sent only as an attachment.");
    }
    if (count == 0 && file == null && !hasFileName()) {
      return null;
    }
    becomeFileIf(isDeclaredFile() || (type == null && hasZero(held, 0, count)));
    String text = file != null ? null : text();
    becomeFileIf(text == null);
    if (file != null) {
      return file;
    } else if (text == null) {
      throw new ToolException("The method ran, but what it wrote is not text, and cannot be sent.");
    }
    try {
      return text.startsWith("{") || text.startsWith("[") ? Json.read(text) : text;
    } catch (IllegalArgumentException notJson) {
      return text;
    }
  }

  private String text() {
    try {
      return charset().newDecoder().decode(ByteBuffer.wrap(held, 0, count)).toString().trim();
    } catch (CharacterCodingException binary) {
      return null;
    }
  }
}
