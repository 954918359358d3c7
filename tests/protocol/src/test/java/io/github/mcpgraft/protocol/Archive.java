package io.github.mcpgraft.protocol;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.StdioServerTransport;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.FileTransfer;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import javax.servlet.http.HttpServletResponse;
import javax.servlet.http.Part;

/** Tools that give and take files in each of the plain ways. */
public class Archive {
  static final String ALICE = "sample-key-of-alice";
  static final String BOB = "sample-key-of-bobby";
  static final String HASH = "$2a$10$7JB720yubVSZvUI0rEqK/.VqGOZTH.ulu33dHOiBE8ByOhJIrdAu2";

  static McpServer.Builder server(ServerTransport transport) {
    return McpServer.sync(transport).apiKey("alice", ALICE).apiKey("bob", BOB).tools(new Archive());
  }

  /** Serves on stdio, or on the port that is given. */
  public static void main(String[] arguments) {
    McpServer.Builder builder =
        arguments.length == 0
            ? McpServer.sync(new StdioServerTransport()).tools(new Archive())
            : server(new HttpServerTransport(Integer.parseInt(arguments[0])));
    builder.register().start();
  }

  @Tool(description = "So many bytes", readOnly = true)
  public byte[] noise(int size) {
    return FileTransfer.noise(size);
  }

  @Tool(description = "So many zeros, or with -1 no end of them", readOnly = true)
  public InputStream zeros(long size) {
    return new InputStream() {
      private long left = size < 0 ? Long.MAX_VALUE : size;

      @Override
      public int read() {
        return left-- > 0 ? 0 : -1;
      }

      @Override
      public int read(byte[] into, int start, int length) {
        int count = (int) Math.min(length, left);
        left -= count;
        return count == 0 ? -1 : count;
      }
    };
  }

  @Tool(description = "A file of the server's", readOnly = true)
  public Path stored(String path) {
    return Paths.get(path);
  }

  @Tool(description = "Writes a text to the response", readOnly = true)
  public void written(
      String type, String disposition, String text, String charset, HttpServletResponse response)
      throws IOException {
    response.getOutputStream().write(1);
    response.reset();
    response.setContentType(type);
    response.setHeader("Content-Disposition", disposition.isEmpty() ? null : disposition);
    response.getOutputStream().write(text.getBytes(charset));
  }

  @Tool(description = "Writes bytes to the response, and hides any failure", readOnly = true)
  public void export(int size, HttpServletResponse response) {
    response.setContentType("application/pdf");
    try {
      response.getOutputStream().write(noise(size));
    } catch (IOException | RuntimeException logged) {
      // As old code does.
    }
  }

  @Tool(description = "Writes rows, and tells how many", readOnly = true)
  public int rows(OutputStream out) throws IOException {
    out.write("a,b\n".getBytes("UTF-8"));
    return 1;
  }

  @Tool(description = "Writes three bytes under a header, and returns a word", readOnly = true)
  public String headed(String header, String value, HttpServletResponse response)
      throws IOException {
    response.setHeader("Content-Disposition", "inline; filename=a.csv");
    response.setHeader(header, value);
    response.getOutputStream().write(noise(3));
    return "done";
  }

  @Tool(description = "The checksum of a file", readOnly = true)
  public long checksum(InputStream file) {
    CheckedInputStream in = new CheckedInputStream(file, new CRC32());
    FileTransfer.copy(
        in,
        new ByteArrayOutputStream() {
          @Override
          public void write(byte[] bytes, int start, int length) {}
        });
    return in.getChecksum().getValue();
  }

  @Tool(description = "Empties a file, and tells its size and place", readOnly = true)
  public String spoil(File file) throws IOException {
    String told = file.length() + " " + file;
    Files.write(file.toPath(), new byte[0]);
    return told;
  }

  @Tool(description = "The names, types and sizes of files", readOnly = true)
  public String describe(List<Part> files) {
    List<String> told = new ArrayList<>();
    files.forEach(
        part ->
            told.add(
                part.getSubmittedFileName() + " " + part.getContentType() + " " + part.getSize()));
    return String.join(", ", told);
  }
}
