package io.github.mcpgraft.internal.agent;

import io.github.mcpgraft.internal.model.Reflect;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;

/**
 * Loads this jar's classes anew for one application, so that they can see its Spring and its
 * servlet API, and go when it goes. It keeps no file open.
 */
final class ServerLoader extends ClassLoader {
  /** Relocating the jar moves the package. */
  static final String OURS =
      ServerLoader.class.getName().replaceFirst("internal\\.agent\\.\\w+$", "");

  private static final ClassLoader AGENTS = ServerLoader.class.getClassLoader();

  static {
    registerAsParallelCapable();
  }

  ServerLoader(ClassLoader application) {
    super(application);
  }

  /** Makes an object of a class with one constructor, by its name inside our package. */
  Object create(String name, Object... arguments) {
    try {
      return Reflect.open(loadClass(OURS + name).getDeclaredConstructors()[0])
          .newInstance(arguments);
    } catch (ReflectiveOperationException failure) {
      throw Reflect.rethrow(failure);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    URL file = name.startsWith(OURS) ? inOurJar(name.replace('.', '/') + ".class") : null;
    if (file == null) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : define(name, file);
    }
  }

  private Class<?> define(String name, URL file) throws ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] buffer = new byte[8192];
    try (InputStream in = file.openStream()) {
      for (int count; (count = in.read(buffer)) >= 0; ) {
        bytes.write(buffer, 0, count);
      }
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    }
    return defineClass(
        name, bytes.toByteArray(), 0, bytes.size(), ServerLoader.class.getProtectionDomain());
  }

  /** The application may have packed another version, with another native library. */
  @Override
  public URL getResource(String path) {
    URL ours = path.startsWith(OURS.replace('.', '/')) ? inOurJar(path) : null;
    return ours != null ? ours : super.getResource(path);
  }

  /** Null for a class of the application's that shares our package's prefix. */
  private static URL inOurJar(String path) {
    URL found = AGENTS.getResource(path);
    return found != null && found.toString().startsWith(Jar.ROOT) ? found : null;
  }

  private static final class Jar {
    static final String ROOT =
        ServerLoader.class
            .getResource("ServerLoader.class")
            .toString()
            .replaceFirst("(?<=!/)[^!]*$", "");
  }
}
