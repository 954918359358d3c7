package io.github.mcpgraft.mappers;

import io.github.mcpgraft.McpServer;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.tools.ToolProvider;

/** A generated application, compiled and loaded beside its libraries and nothing else. */
final class GeneratedHost implements Comparison.Host, AutoCloseable {
  private final URLClassLoader loader;
  private final Object host;

  GeneratedHost(Generator generator, List<File> jars, Path folder) throws Exception {
    List<String> paths = new ArrayList<>();
    List<URL> urls = new ArrayList<>(Arrays.asList(folder.toUri().toURL()));
    for (File jar : jars) {
      paths.add(jar.getPath());
      urls.add(jar.toURI().toURL());
    }
    List<String> arguments = new ArrayList<>(Arrays.asList("-proc:none", "-nowarn", "-g", "-d"));
    arguments.addAll(
        Arrays.asList(folder.toString(), "-cp", String.join(File.pathSeparator, paths)));
    for (Map.Entry<String, String> file : generator.files().entrySet()) {
      Path path = folder.resolve(file.getKey() + ".java");
      arguments.add(Files.write(path, file.getValue().getBytes(StandardCharsets.UTF_8)).toString());
    }
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    String[] all = arguments.toArray(new String[0]);
    if (ToolProvider.getSystemJavaCompiler().run(null, messages, messages, all) != 0) {
      throw new IllegalStateException(messages.toString());
    }
    ClassLoader platform = ClassLoader.getSystemClassLoader().getParent();
    loader = new URLClassLoader(urls.toArray(new URL[0]), platform);
    // Fastjson defines the classes that it generates in this loader's child.
    Thread.currentThread().setContextClassLoader(loader);
    host = loader.loadClass("app.Host").getConstructor().newInstance();
  }

  Class<?> generated(int index) throws ClassNotFoundException {
    return loader.loadClass("app.C" + index);
  }

  @Override
  public Object mapper() {
    return orNull(() -> host.getClass().getField("mapper").get(null));
  }

  @Override
  public String write(Object value) {
    return (String)
        orNull(() -> host.getClass().getMethod("write", Object.class).invoke(null, value));
  }

  @Override
  public Object read(String json, Class<?> type) {
    return orNull(
        () ->
            host.getClass().getMethod("read", String.class, Class.class).invoke(null, json, type));
  }

  @Override
  public void returning(McpServer.Builder builder, Class<?> type) {
    builder.tool("it", host, "get" + type.getSimpleName().substring(1), tool -> tool.readOnly());
  }

  @Override
  public void taking(McpServer.Builder builder, Class<?> type) {
    builder.tool("it", host, "take" + type.getSimpleName().substring(1), tool -> tool.readOnly());
  }

  @Override
  public Object sample(Class<?> type) {
    return orNull(
        () -> host.getClass().getMethod("get" + type.getSimpleName().substring(1)).invoke(host));
  }

  @Override
  public Object taken() {
    return orNull(() -> host.getClass().getField("taken").get(host));
  }

  private static Object orNull(Callable<Object> step) {
    try {
      return step.call();
    } catch (Exception failure) {
      return null;
    }
  }

  @Override
  public void close() throws IOException {
    Thread.currentThread().setContextClassLoader(GeneratedHost.class.getClassLoader());
    loader.close();
  }
}
