package io.github.mcpgraft.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Outside;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConformanceBehindNginxTest {
  @Test
  void threeReplicasPassTheOfficialSuite(@TempDir Path folder) throws Exception {
    Outside.npmCommand("conformance");
    Path serve = Outside.file("tests/conformance/serve");
    try (Redis redis = new Redis(folder, "mcp-graft");
        Cluster cluster =
            new Cluster(folder, port -> Child.start(serve, port, "-DsharedStore=" + redis.url()))) {
      String report =
          Child.start(Outside.file("tests/conformance/run"), cluster.balanced().url()).finish();
      assertThat(report)
          .contains("passed 2025-11-25: 33 scenarios", "passed 2026-07-28: 40 scenarios");
    }
  }
}
