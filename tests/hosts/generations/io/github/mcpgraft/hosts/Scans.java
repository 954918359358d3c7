package io.github.mcpgraft.hosts;

import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.Tool;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Service;
import org.springframework.util.StreamUtils;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** Files in Spring's own types. */
@Service
@McpTool
public class Scans {
  @Tool(description = "Stamps a scan", readOnly = true)
  public ResponseEntity<Resource> stamp(MultipartFile scan) throws IOException {
    return ResponseEntity.ok()
        .contentType(MediaType.parseMediaType(scan.getContentType()))
        .header("Content-Disposition", "attachment; filename=stamped-" + scan.getOriginalFilename())
        .body(new ByteArrayResource(stamped(scan)));
  }

  private static byte[] stamped(MultipartFile scan) throws IOException {
    File saved = File.createTempFile("scan", null);
    try {
      scan.transferTo(saved);
      return Files.readAllBytes(saved.toPath());
    } finally {
      Files.delete(saved.toPath());
    }
  }

  @Tool(description = "Joins files", readOnly = true)
  public StreamingResponseBody join(Resource first, MultipartFile[] others) {
    return out -> {
      StreamUtils.copy(first.getInputStream(), out);
      for (MultipartFile other : others) {
        out.write(other.getBytes());
      }
    };
  }
}
