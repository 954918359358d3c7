package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.javadoc.Javadoc;
import io.github.mcpgraft.internal.javadoc.SourceComments;
import io.github.mcpgraft.internal.render.Secrets;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The Javadoc of candidates. Only the sources of services are parsed. */
final class Comments {
  private final Map<String, List<Path>> unread;
  private final Charset encoding;
  private final Map<String, Map<String, String>> classes = new HashMap<>();

  Comments(List<Path> sources, Charset encoding) {
    unread = sources.stream().collect(Collectors.groupingBy(file -> file.getFileName().toString()));
    this.encoding = encoding;
  }

  /** Null if there is none. */
  String ofMethod(Candidate candidate) {
    return find(candidate, "");
  }

  /** Null if there is none. */
  String ofParameter(Candidate candidate, int index) {
    return find(candidate, String.valueOf(index));
  }

  private String find(Candidate candidate, String suffix) {
    for (Method method : candidate.method.declarations) {
      List<String> types = new ArrayList<>();
      for (Class<?> type : method.getParameterTypes()) {
        types.add(type.getTypeName().replaceFirst(".*[.$]", ""));
      }
      String comment =
          of(method.getDeclaringClass()).get(Javadoc.keyOf(method.getName(), types) + suffix);
      if (comment != null) {
        // The draft makes it a description, which every caller reads.
        return Secrets.scrub(comment);
      }
    }
    return null;
  }

  private Map<String, String> of(Class<?> type) {
    List<Path> files =
        unread.remove(type.getName().replaceFirst(".*\\.", "").replaceFirst("\\$.*", "") + ".java");
    for (Path file : files == null ? Collections.<Path>emptyList() : files) {
      try {
        classes.putAll(SourceComments.read(file, encoding));
      } catch (IOException unreadable) {
        System.err.println("Skipped: " + unreadable.getMessage());
      }
    }
    return classes.getOrDefault(type.getName(), Collections.emptyMap());
  }
}
