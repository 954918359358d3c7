package io.github.mcpgraft.internal.host.web;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;

/** The bytes of a request body that a filter has left readable only as characters. */
public final class EncodedReader extends InputStream {
  private final Reader reader;
  private final char[] characters = new char[2048];
  private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
  private final Writer encoder;
  private InputStream ready = new ByteArrayInputStream(new byte[0]);

  /** Undoes the container's decoding, which is ISO-8859-1 where {@code charset} is null. */
  public EncodedReader(Reader reader, String charset) throws IOException {
    this.reader = reader;
    encoder = new OutputStreamWriter(encoded, charset == null ? "ISO-8859-1" : charset);
  }

  @Override
  public int read() throws IOException {
    refill();
    return ready.read();
  }

  @Override
  public int read(byte[] bytes, int start, int length) throws IOException {
    refill();
    return ready.read(bytes, start, length);
  }

  private void refill() throws IOException {
    while (ready.available() == 0) {
      int count = reader.read(characters);
      if (count < 0) {
        return;
      }
      encoded.reset();
      encoder.write(characters, 0, count);
      encoder.flush();
      ready = new ByteArrayInputStream(encoded.toByteArray());
    }
  }
}
