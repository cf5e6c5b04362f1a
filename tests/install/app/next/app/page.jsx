// This is a server component, which may use the package's components as it does any other client's.
import { Scenery } from '@engine/react';
import { Game } from '../../game.jsx';

export default function Page() {
  return (
    <Game>
      <Scenery>
        <mesh>
          <boxGeometry args={[20, 2, 20]} />
        </mesh>
      </Scenery>
    </Game>
  );
}
