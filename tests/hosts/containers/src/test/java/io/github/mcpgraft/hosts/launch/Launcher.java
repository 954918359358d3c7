package io.github.mcpgraft.hosts.launch;

import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a container on loopback, and obeys numbered commands from standard input. */
public abstract class Launcher {
  private final Map<String, AutoCloseable> deployed = new HashMap<>();
  private final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();

  /** Starts the container, and returns its port. */
  abstract int start() throws Exception;

  /** Starts an application, and returns what stops it. */
  abstract AutoCloseable deploy(String contextPath, String war) throws Exception;

  final void watch(ClassLoader loader) {
    loaders.add(new WeakReference<>(loader));
  }

  final void run() throws Exception {
    System.out.println("listening on " + start());
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      String[] words = line.split(" ", 4);
      System.out.println("answer " + words[0] + ": " + obey(words));
    }
    System.exit(0);
  }

  private Object obey(String[] words) {
    try {
      switch (words[1]) {
        case "deploy":
          deployed.put(words[2], deploy(words[2], words[3]));
          return "done";
        case "undeploy":
          deployed.remove(words[2]).close();
          return "done";
        case "loaders":
          System.gc();
          return loaders.stream().filter(loader -> loader.get() != null).count();
        case "threads":
          return Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().startsWith("mcp-graft"))
              .count();
        default:
          return new File("/proc/self/fd").list().length;
      }
    } catch (Exception failure) {
      failure.printStackTrace();
      return "failed";
    }
  }
}
