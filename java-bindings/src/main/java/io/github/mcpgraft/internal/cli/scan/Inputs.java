package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.cli.common.Progress;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** The files in jars, WARs and folders, and in the libraries packed inside them. */
final class Inputs implements Closeable {
  private static final long MAX_FILE = 16 << 20;
  private static final long MAX_UNPACKED = 4L << 30;

  /** The application's classes and XML files, by their paths. */
  final Map<String, Entry> direct = new TreeMap<>();

  /** The classes of its libraries, by their internal names. */
  final TreeMap<String, Entry> libraries = new TreeMap<>();

  /** The XML files of its libraries, where a module keeps its MyBatis mappers. */
  final Map<String, Entry> libraryXml = new TreeMap<>();

  private final List<ZipFile> archives = new ArrayList<>();
  private final List<Path> copies = new ArrayList<>();
  private long unpacked;

  /** A file that is read only when asked for. */
  interface Entry {
    InputStream open() throws IOException;

    default byte[] bytes() throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      copy(this, bytes, MAX_FILE);
      return bytes.toByteArray();
    }
  }

  void add(Path input) throws IOException {
    if (!Files.exists(input)) {
      throw new IOException(input + " does not exist. Name a jar, a WAR or a folder of classes.");
    }
    Map<String, Entry> files = Files.isDirectory(input) ? inFolder(input) : inArchive(input);
    List<String> jars =
        files.keySet().stream().filter(path -> path.endsWith(".jar")).collect(Collectors.toList());
    Progress progress = new Progress("Opening libraries", jars.size());
    for (String jar : jars) {
      addLibrary(jar, files.get(jar));
      progress.step();
    }
    files.forEach(
        (path, entry) -> {
          if (isClass(path) || path.endsWith(".xml")) {
            direct.putIfAbsent(path, entry);
          }
        });
  }

  /** A copy on disk can be listed without inflating every class in it. */
  private void addLibrary(String name, Entry jar) throws IOException {
    Path copy = Files.createTempFile("mcp-graft-scan", ".jar");
    copies.add(copy);
    try (OutputStream out = Files.newOutputStream(copy)) {
      unpacked += copy(jar, out, MAX_UNPACKED - unpacked);
    }
    try {
      inArchive(copy)
          .forEach(
              (path, entry) -> {
                if (isClass(path)) {
                  libraries.putIfAbsent(path.substring(0, path.lastIndexOf('.')), entry);
                } else if (path.endsWith(".xml") && !path.startsWith("META-INF/")) {
                  libraryXml.put(name + "!" + path, entry);
                }
              });
    } catch (ZipException broken) {
      System.err.println("Skipped " + YamlText.comment(name) + ", which is not a jar.");
    }
  }

  private static boolean isClass(String path) {
    return path.endsWith(".class")
        && !path.endsWith("-info.class")
        && !path.startsWith("META-INF/")
        && !path.startsWith("org/springframework/boot/loader/");
  }

  private static Map<String, Entry> inFolder(Path input) throws IOException {
    Path folder = input.toRealPath();
    Map<String, Entry> files = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(folder)) {
      tree.filter(Files::isRegularFile)
          .forEach(
              file ->
                  files.put(
                      folder.relativize(file).toString().replace('\\', '/'),
                      () -> Files.newInputStream(file)));
    }
    return files;
  }

  private Map<String, Entry> inArchive(Path file) throws IOException {
    ZipFile archive;
    try {
      // Names that are not marked as UTF-8 may be in any encoding, and this one refuses none.
      archive = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1);
    } catch (ZipException e) {
      throw new ZipException(file + " is not a jar, a WAR or a folder of classes.");
    }
    archives.add(archive);
    Map<String, Entry> files = new TreeMap<>();
    for (ZipEntry entry : Collections.list(archive.entries())) {
      files.put(entry.getName(), () -> archive.getInputStream(entry));
    }
    return files;
  }

  private static long copy(Entry entry, OutputStream out, long limit) throws IOException {
    byte[] buffer = new byte[16 << 10];
    long total = 0;
    try (InputStream in = entry.open()) {
      for (int count; (count = in.read(buffer)) >= 0; total += count) {
        if (total + count > limit) {
          throw new IOException("A packed file is over the limit of " + (limit >> 20) + " MB.");
        }
        out.write(buffer, 0, count);
      }
    }
    return total;
  }

  @Override
  public void close() throws IOException {
    for (ZipFile archive : archives) {
      archive.close();
    }
    for (Path copy : copies) {
      Files.delete(copy);
    }
  }
}
