package com.example.helpdesk;

import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Guarded by a URL rule alone. */
@RestController
public class AgentController {
  private final TicketService tickets;

  AgentController(TicketService tickets) {
    this.tickets = tickets;
  }

  /** Every agent. */
  @GetMapping("/admin/agents")
  public ResponseEntity<List<Agent>> list() {
    return ResponseEntity.ok(tickets.agents());
  }
}
