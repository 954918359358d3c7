package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.Download;
import io.github.mcpgraft.internal.model.HostClasses;
import io.github.mcpgraft.internal.model.Reflect;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The types in which a method gives a file, and how each becomes a download. */
final class FileResults {
  private static final int FEW_BYTES = 1 << 10;

  private interface Source {
    void copy(Object value, Download file) throws IOException;
  }

  /** The headers of the {@code ResponseEntity} or {@code Response} that a file came in. */
  private static final class Headers {
    Object all;

    String first(String name) {
      Method first = Reflect.method(all.getClass(), "getFirst", String.class);
      // JAX-RS keeps a header as an object, such as a MediaType.
      first = first != null ? first : Reflect.method(all.getClass(), "getFirst", Object.class);
      return Objects.toString(Reflect.invoke(first, all, name), null);
    }
  }

  private final Map<Class<?>, Source> sources = new LinkedHashMap<>();
  private final Class<?> entity = HostClasses.find("org.springframework.http.HttpEntity");
  private final Class<?> javaxResponse = HostClasses.find("javax.ws.rs.core.Response");
  private final Class<?> jakartaResponse = HostClasses.find("jakarta.ws.rs.core.Response");

  FileResults() {
    sources.put(Download.class, (value, file) -> {});
    sources.put(byte[].class, (value, file) -> file.write((byte[]) value));
    sources.put(InputStream.class, (value, file) -> file.drain((InputStream) value));
    sources.put(File.class, (value, file) -> copyFile(((File) value).toPath(), file));
    sources.put(Path.class, (value, file) -> copyFile((Path) value, file));
    sources.put(
        ByteArrayOutputStream.class,
        (value, file) -> ((ByteArrayOutputStream) value).writeTo(file));
    addLibrary("org.springframework.core.io.InputStreamSource", FileResults::copyResource);
    addLibrary(
        "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody",
        (value, file) -> write(value, "writeTo", file));
    addLibrary("javax.ws.rs.core.StreamingOutput", (value, file) -> write(value, "write", file));
    addLibrary("jakarta.ws.rs.core.StreamingOutput", (value, file) -> write(value, "write", file));
  }

  private void addLibrary(String className, Source source) {
    Class<?> type = HostClasses.find(className);
    if (type != null) {
      sources.put(type, source);
    }
  }

  /** Whether a value that is declared so may be a file. */
  boolean mayBeFile(Class<?> declared) {
    return declared == Object.class
        || sources.keySet().stream().anyMatch(type -> type.isAssignableFrom(declared));
  }

  /**
   * One tool's writers for files.
   *
   * @param revealed the names whose values a file's text may show; null if it may show anything
   */
  Map<Class<?>, BiConsumer<Call, Object>> writers(String tool, List<String> revealed) {
    Map<Class<?>, BiConsumer<Call, Object>> writers = new LinkedHashMap<>();
    sources.forEach(
        (type, source) ->
            writers.put(type, (call, value) -> reply(call, value, source, tool, revealed)));
    return writers;
  }

  /** Keeps a result's headers, which are gone by the time that its body turns out to be a file. */
  void noteHeaders(Call call, Object result) {
    Object value = result instanceof Optional ? ((Optional<?>) result).orElse(null) : result;
    boolean ofJaxRs = isA(javaxResponse, value) || isA(jakartaResponse, value);
    if (ofJaxRs || isA(entity, value)) {
      Headers headers = new Headers();
      headers.all = Reflect.call(value, ofJaxRs ? "getMetadata" : "getHeaders");
      call.attach(Headers.class, headers);
    }
  }

  private static boolean isA(Class<?> type, Object value) {
    return type != null && type.isInstance(value);
  }

  private static void reply(
      Call call, Object value, Source source, String tool, Collection<String> revealed) {
    // A method that takes the response may have described its file there.
    Download file = call.attached(Download.class);
    boolean isDescribed = file != null;
    file = file == null ? new Download(call, tool) : file;
    if (value != file) {
      file.reset();
    }
    Headers headers = call.attached(Headers.class);
    if (headers != null) {
      file.describe(headers::first);
    }
    if (value instanceof byte[]
        && ((byte[]) value).length <= FEW_BYTES
        && headers == null
        && !isDescribed) {
      // So few may be a digest or a key, which must not be taken for text.
      file.describe(name -> name.equals("content-type") ? "application/octet-stream" : null);
    }
    try {
      source.copy(value, file);
    } catch (FileNotFoundException | NoSuchFileException missing) {
      throw new ToolException("The method ran, but the file that it gave does not exist.");
    } catch (IOException unreadable) {
      throw Reflect.rethrow(unreadable);
    }
    file.reply(revealed);
  }

  private static void copyFile(Path path, Download file) throws IOException {
    if (Files.isDirectory(path)) {
      throw new ToolException("The method ran, but gave a folder, and only a file can be sent.");
    }
    file.name(path.getFileName().toString());
    file.expect(Files.size(path));
    file.drain(Files.newInputStream(path));
  }

  private static void copyResource(Object resource, Download file) throws IOException {
    Method name = Reflect.method(resource.getClass(), "getFilename");
    name = name != null ? name : Reflect.method(resource.getClass(), "getOriginalFilename");
    file.name(name == null ? null : (String) Reflect.invoke(name, resource));
    file.drain((InputStream) Reflect.call(resource, "getInputStream"));
  }

  private static void write(Object writer, String method, Download file) {
    Reflect.invoke(Reflect.method(writer.getClass(), method, OutputStream.class), writer, file);
  }
}
