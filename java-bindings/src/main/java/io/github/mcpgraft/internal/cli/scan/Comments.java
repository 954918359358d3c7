package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.javadoc.Javadoc;
import io.github.mcpgraft.internal.javadoc.SourceComments;
import io.github.mcpgraft.internal.render.Secrets;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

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
    for (int i = 0; i < candidate.declarations.size(); i++) {
      MethodNode method = candidate.declarations.get(i);
      List<String> types = new ArrayList<>();
      for (Type type : Type.getArgumentTypes(method.desc)) {
        types.add(type.getClassName().replaceFirst(".*[.$]", ""));
      }
      String comment =
          of(candidate.declarers.get(i)).get(Javadoc.keyOf(method.name, types) + suffix);
      if (comment != null) {
        // The draft makes it a description, which every caller reads.
        return Secrets.scrub(comment);
      }
    }
    return null;
  }

  private Map<String, String> of(ClassNode type) {
    List<Path> files =
        unread.remove(type.name.replaceFirst(".*/", "").replaceFirst("\\$.*", "") + ".java");
    for (Path file : files == null ? Collections.<Path>emptyList() : files) {
      try {
        classes.putAll(SourceComments.read(file, encoding));
      } catch (IOException unreadable) {
        System.err.println("Skipped: " + unreadable.getMessage());
      }
    }
    return classes.getOrDefault(type.name.replace('/', '.'), Collections.emptyMap());
  }
}
