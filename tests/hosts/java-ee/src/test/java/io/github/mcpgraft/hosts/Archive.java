package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A jar, WAR or EAR in memory, for packing the example in other ways. */
final class Archive {
  private static final String CLASSES = "WEB-INF/classes/";

  final Map<String, byte[]> files = new TreeMap<>();

  static Archive read(Path file) throws IOException {
    Archive archive = new Archive();
    try (FileSystem zip = FileSystems.newFileSystem(file, (ClassLoader) null);
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      for (Path entry : entries.filter(Files::isRegularFile).toArray(Path[]::new)) {
        archive.files.put(entry.toString().substring(1), Files.readAllBytes(entry));
      }
    }
    return archive;
  }

  static Archive example() throws IOException {
    return read(Outside.file("examples-java8/ee-expenses/target/expenses.war"));
  }

  Archive without(String... parts) {
    Stream.of(parts).forEach(part -> files.keySet().removeIf(name -> name.contains(part)));
    return this;
  }

  /** Adds the package of one of this suite's classes, in a WAR's place for it if this is one. */
  Archive add(Class<?> type) throws IOException {
    String folder = type.getPackage().getName().replace('.', '/') + "/";
    String prefix = files.containsKey("WEB-INF/web.xml") ? CLASSES : "";
    try (Stream<Path> all = Files.list(Paths.get(Jvm.locationOf(type), folder))) {
      for (Path file : all.toArray(Path[]::new)) {
        if (Files.isRegularFile(file)) {
          files.put(prefix + folder + file.getFileName(), Files.readAllBytes(file));
        }
      }
    }
    return this;
  }

  /** Moves one of this WAR's classes into a library of its own. */
  Archive withLibraryOf(String classFile) throws IOException {
    Archive library = new Archive();
    library.files.put(classFile, files.remove(CLASSES + classFile));
    files.put("WEB-INF/lib/library.jar", library.bytes());
    return this;
  }

  /** An EAR of this WAR's web package, and of all else in the EJB module beans.jar. */
  Archive asEar(String contextPath) throws IOException {
    Archive beans = new Archive();
    for (String name : new TreeSet<>(files.keySet())) {
      if (name.startsWith(CLASSES) && !name.contains("/web/")) {
        beans.files.put(name.substring(CLASSES.length()), files.remove(name));
      }
    }
    Archive ear = new Archive();
    ear.files.put("beans.jar", beans.bytes());
    ear.files.put("pages.war", bytes());
    String modules =
        "<application xmlns='http://xmlns.jcp.org/xml/ns/javaee' version='7'>"
            + "<module><ejb>beans.jar</ejb></module><module><web><web-uri>pages.war</web-uri>"
            + "<context-root>%s</context-root></web></module></application>";
    ear.files.put("META-INF/application.xml", String.format(modules, contextPath).getBytes(UTF_8));
    return ear;
  }

  Path write(Path file) throws IOException {
    return Files.write(file, bytes());
  }

  private byte[] bytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(0);
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        // Under -Xcheck:jni, each step of the deflater copies the whole array that it is given.
        byte[] content = file.getValue();
        for (int start = 0; start < content.length; start += 1024) {
          zip.write(Arrays.copyOfRange(content, start, Math.min(content.length, start + 1024)));
        }
      }
    }
    return bytes.toByteArray();
  }
}
