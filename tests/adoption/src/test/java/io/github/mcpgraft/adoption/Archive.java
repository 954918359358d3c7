package io.github.mcpgraft.adoption;

import io.github.mcpgraft.support.Jvm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Packs a jar or WAR. */
final class Archive {
  private final Map<String, byte[]> files = new TreeMap<>();

  Archive add(String path, byte[] content) {
    files.put(path, content);
    return this;
  }

  /** Adds those of this suite's classes whose paths match. */
  Archive addClasses(String prefix, String pattern) throws IOException {
    Path classes = Paths.get(Jvm.locationOf(Archive.class));
    try (Stream<Path> tree = Files.walk(classes)) {
      for (Path file : tree.filter(Files::isRegularFile).collect(Collectors.toList())) {
        String path = classes.relativize(file).toString().replace('\\', '/');
        if (path.matches(pattern)) {
          add(prefix + path, Files.readAllBytes(file));
        }
      }
    }
    return this;
  }

  Archive addLibraryOf(String folder, Class<?> type) throws IOException {
    Path jar = Paths.get(Jvm.locationOf(type));
    return add(folder + jar.getFileName(), Files.readAllBytes(jar));
  }

  byte[] bytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        byte[] content = file.getValue();
        // Under -Xcheck:jni, JDK 8 copies the whole array for each piece that it deflates.
        for (int start = 0; start < content.length; start += 8192) {
          zip.write(Arrays.copyOfRange(content, start, Math.min(content.length, start + 8192)));
        }
      }
    }
    return bytes.toByteArray();
  }

  Path writeTo(Path file) throws IOException {
    return Files.write(file, bytes());
  }
}
