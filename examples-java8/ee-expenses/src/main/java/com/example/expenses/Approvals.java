package com.example.expenses;

import javax.annotation.security.RolesAllowed;
import javax.ejb.Stateless;
import javax.persistence.EntityManager;
import javax.persistence.PersistenceContext;

/** An EJB without an interface. */
@Stateless
@RolesAllowed("manager")
public class Approvals {
  @PersistenceContext private EntityManager entities;

  /** Approves anybody's claim. */
  public Claim approve(long id) {
    Claim claim = entities.getReference(Claim.class, id);
    claim.approve();
    return claim;
  }
}
