package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Upload;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Reflect;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The types in which a method takes a caller's file. */
final class FileInputs {
  private static final List<String> PARTS =
      Arrays.asList(
          "org.springframework.web.multipart.MultipartFile",
          "javax.servlet.http.Part",
          "jakarta.servlet.http.Part");
  private static final List<String> RESOURCES =
      Arrays.asList(
          "org.springframework.core.io.Resource", "org.springframework.core.io.InputStreamSource");

  private FileInputs() {}

  /** Whether a type stands for a part of a form, and so for nothing but an upload. */
  static boolean isPart(Class<?> type) {
    return PARTS.contains(type.getName());
  }

  /** Whether a parameter of this type takes a file. */
  static boolean isFile(Class<?> type) {
    return type == InputStream.class
        || type == File.class
        || type == Path.class
        || RESOURCES.contains(type.getName())
        || isPart(type);
  }

  /** The class of a type's items, or of its value if it is optional; else its own. */
  static Class<?> item(JavaType type) {
    return (TypeInputs.isList(type)
            ? type.items()
            : type.raw == Optional.class ? type.argument(Optional.class, 0) : type)
        .raw;
  }

  /** The engine's model of a file: text that names one. */
  static Map<String, Object> model(Binding binding) {
    binding.takesFiles = true;
    return Json.object("kind", "string", "format", "binary");
  }

  /** Makes a value of a type that {@link #isFile}, or a {@code byte[]}. */
  static Reader reader(Class<?> type, String field) {
    return in -> {
      Upload file = Upload.open(in.call, in.string());
      if (isPart(type)) {
        Class<?>[] interfaces = {type};
        return Proxy.newProxyInstance(type.getClassLoader(), interfaces, new FormPart(file, field));
      } else if (type == File.class || type == Path.class) {
        return type == File.class ? file.copy().toFile() : file.copy();
      } else if (type == byte[].class) {
        return file.bytes();
      }
      return type == InputStream.class ? file.stream() : UploadResource.of(file);
    };
  }

  /**
   * A {@code MultipartFile} or {@code Part}. It is a proxy, since each version has other methods.
   */
  private static final class FormPart implements InvocationHandler {
    private final Upload file;
    private final String field;

    FormPart(Upload file, String field) {
      this.file = file;
      this.field = field;
    }

    @Override
    public Object invoke(Object self, Method method, Object[] arguments) throws IOException {
      Object first = arguments == null ? null : arguments[0];
      switch (method.getName()) {
        case "getName":
          return field;
        case "getOriginalFilename":
        case "getSubmittedFileName":
          return file.name;
        case "getContentType":
          return file.contentType;
        case "isEmpty":
          return file.size == 0;
        case "getSize":
          return file.size;
        case "getBytes":
          return file.bytes();
        case "getInputStream":
          return file.stream();
        case "getResource":
          return UploadResource.of(file);
        case "transferTo":
        case "write":
          file.saveAs(first instanceof Path ? (Path) first : new File(first.toString()).toPath());
          return null;
        case "getHeader":
          return headers().get(first);
        case "getHeaders":
          String value = headers().get(first);
          return value == null ? Collections.emptyList() : Collections.singletonList(value);
        case "getHeaderNames":
          return headers().keySet();
        case "equals":
          return self == first;
        case "hashCode":
        case "toString":
          return Reflect.invoke(method, this);
        default:
          return null;
      }
    }

    private Map<String, String> headers() {
      Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      String name = file.name.replace("\"", "%22");
      headers.put(
          "content-disposition", "form-data; name=\"" + field + "\"; filename=\"" + name + "\"");
      headers.put("content-type", file.contentType);
      return headers;
    }

    @Override
    public String toString() {
      return "uploaded file";
    }
  }
}
