package io.github.mcpgraft.internal.toolfile;

import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bridge.NativeDocuments;
import io.github.mcpgraft.internal.spec.BeanContainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One reading of a tool file. */
public final class Contents {
  private static final long MAX_BYTES = 16 << 20;

  /** Null if the file cannot be read. */
  public final byte[] bytes;

  final List<Setting> settings;
  final Problems problems;

  /** False if the YAML is faulty, so that {@link #settings} has only what came before the fault. */
  final boolean whole;

  /** Reads the file as it is now. */
  public Contents(Path file) {
    this(file, null);
  }

  /** Reads these bytes of the file, unless they are null. */
  Contents(Path file, byte[] known) {
    problems = new Problems(file);
    bytes = known != null ? known : bytesOf(file, fault -> problems.add(0, fault));
    if (bytes == null) {
      settings = Collections.emptyList();
      whole = false;
      return;
    }
    Map<String, Object> read =
        NativeDocuments.process("readToolFile", Grammar.INSTANCE.json, bytes);
    settings = Setting.allOf(Grammar.SERVER, read.get("calls"));
    whole = (Boolean) read.get("whole");
    for (Map<String, Object> problem : Json.<Map<String, Object>>asList(read.get("problems"))) {
      problems.add((Integer) problem.get("line"), (String) problem.get("text"));
    }
  }

  /** Null, with the reason told, if the file cannot be read. */
  static byte[] bytesOf(Path file, Consumer<String> faults) {
    try {
      if (Files.size(file) <= MAX_BYTES) {
        return Files.readAllBytes(file);
      }
      faults.accept("The file is larger than 16 MiB.");
    } catch (NoSuchFileException missing) {
      faults.accept("There is no such file. Check the path, or draft one with the scan command.");
    } catch (IOException unreadable) {
      faults.accept("The file cannot be read (" + unreadable + ").");
    }
    return null;
  }

  /** What an entry point needs before it has a builder, by key. Faults are told at registration. */
  public Map<String, String> entryPointSettings(List<BeanContainer> containers) {
    Variables variables = new Variables(containers);
    Map<String, String> values = new HashMap<>();
    for (Setting setting : settings) {
      try {
        if (setting.method.getDeclaringClass() == FileKeys.EntryPoint.class) {
          String text = variables.fill((String) setting.arguments.get(0));
          values.put(
              setting.key,
              TextValues.parse(setting.method.getParameterTypes()[0], text).toString());
        }
      } catch (IllegalArgumentException unfit) {
        values.remove(setting.key);
      }
    }
    return values;
  }

  List<Setting> only(Predicate<Setting> wanted) {
    return settings.stream().filter(wanted).collect(toList());
  }
}
