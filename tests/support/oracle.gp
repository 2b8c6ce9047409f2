\\ The tests' oracle. It shares no formula with the library: points are affine
\\ with both coordinates, and isogenies are Velu's, on Weierstrass models.
\\ The caller sets p first.

i = ffgen(Mod(1, p) * ('t^2 + 1), 'i);
F(re, im) = re + im * i;
parts(x) = my(v = (x + 0 * i).pol); [polcoef(v, 0), polcoef(v, 1)];

\\ Each result is a line: its real and its imaginary part, in hex.
show(x) = my(v = parts(x)); printf("%x %x\n", v[1], v[2]);
showInteger(n) = printf("%x 0\n", n);

inverse(x) = if(x, 1 / x, 0);
curve(A) = ellinit([0, A, 0, 1, 0] * i^0);
point(E, x) = [x, ellordinate(E, x)[1]];

\\ P and Q with the given x(P), x(Q) and x(P - Q).
basis(E, xP, xQ, xD) =
{
  my(P = point(E, xP), Q = point(E, xQ));
  if(ellsub(E, P, Q)[1] != xD, Q = ellneg(E, Q));
  if(ellsub(E, P, Q)[1] != xD, error("the three points are on no one curve"));
  [P, Q];
}
combine(E, B, k) = elladd(E, B[1], ellmul(E, B[2], k));

\\ [E/<K>, the images of the points], for K of order l^e.
walk(E, K, l, e, points = []) =
{
  my(h = e \ 2, first, step);
  if(e == 1,
    step = ellisogeny(E, K);
    return([ellinit(step[1]), [ellisogenyapply(step[2], P) | P <- points]]));
  first = walk(E, ellmul(E, K, l^(e - h)), l, h, concat([K], points));
  walk(first[1], first[2][1], l, e - h, first[2][2..#points + 1]);
}

\\ An x-coordinate as a number that no isomorphism changes, unless j is 0 or
\\ 1728. An isomorphism scales x + b2/12, c4 and c6 by u^2, u^4 and u^6.
weberOf(E, x) = (x + E.b2 / 12) * E.c4 * E.c6 / E.disc;
